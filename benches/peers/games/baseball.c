/* The rules of baseball.dsl: the fantasy points of the player of the game.
   Like the script, it writes the commentary as text and reads it back. */
#include "play.h"

typedef enum { WALKS, SINGLES, DOUBLES, TRIPLES, HOMERS, FANS, GROUNDS, FLIES, OUTCOMES } Outcome;

/* The outcomes, and then the other words that are worth points. */
static const struct { const char *word; int points; } VERBS[] = {
  {"walks", 2}, {"singles", 3}, {"doubles", 5}, {"triples", 8}, {"homers", 10}, {"fans", -1},
  {"grounds", 0}, {"flies", 0}, {"scores", 2}, {"steals", 5},
};

typedef struct { int odds[OUTCOMES], steals; } Kind; /* each out of 100 */
static const Kind RUNNER = {{11, 20, 4, 1, 1, 14, 27, 22}, 75}, HITTER = {{8, 18, 6, 0, 3, 16, 24, 25}, 0},
                  SLUGGER = {{11, 10, 5, 0, 7, 27, 17, 23}, 0}, ROOKIE = {{6, 13, 3, 0, 0, 28, 26, 24}, 60};

typedef struct { const char *name; const Kind *kind; } Batter;
static const char *const CLUB_NAMES[] = {"Owls", "Herons"};
static const Batter LINEUPS[2][9] = {
  {{"Owls-1", &RUNNER}, {"Owls-2", &RUNNER}, {"Owls-3", &HITTER}, {"Owls-4", &SLUGGER}, {"Owls-5", &SLUGGER},
   {"Owls-6", &HITTER}, {"Owls-7", &HITTER}, {"Owls-8", &ROOKIE}, {"Owls-9", &ROOKIE}},
  {{"Herons-1", &RUNNER}, {"Herons-2", &HITTER}, {"Herons-3", &SLUGGER}, {"Herons-4", &SLUGGER},
   {"Herons-5", &SLUGGER}, {"Herons-6", &HITTER}, {"Herons-7", &ROOKIE}, {"Herons-8", &ROOKIE},
   {"Herons-9", &RUNNER}},
};

typedef struct { int runs, up, faced, relievers; } Club;
typedef struct {
  Club clubs[2];
  int inning, side, outs;
  const Batter *bases[3];
} Game;

static char (*lines)[64];
static int line_count, line_room;

static char *put_number(char *end, int n) {
  if (n >= 10) end = put_number(end, n / 10);
  *end = (char)('0' + n % 10);
  return end + 1;
}

static void say(const Game *g, const char *who, const char *what) {
  if (line_count == line_room) {
    line_room = 2 * line_room + 128;
    lines = realloc(lines, (size_t)line_room * sizeof *lines);
    if (!lines) abort();
  }
  char *end = put_number(stpcpy(lines[line_count++], g->side ? "Bottom " : "Top "), g->inning);
  stpcpy(stpcpy(stpcpy(stpcpy(end, ": "), who), " "), what);
}

static void review_pitcher(Game *g) {
  Club *fielding = &g->clubs[1 - g->side];
  if (fielding->relievers == 0 || fielding->faced < 5) return;
  int runs = 0;
  for (int i = max(0, line_count - 8); i < line_count; i++) runs += strstr(lines[i], "scores") != NULL;
  if (runs < 3) return;
  fielding->relievers--;
  fielding->faced = 0;
  say(g, CLUB_NAMES[1 - g->side], "change pitchers");
}

static void score(Game *g, const Batter *runner) {
  g->clubs[g->side].runs++;
  say(g, runner->name, "scores");
  review_pitcher(g);
}

static const Batter *leave(Game *g, int base) {
  const Batter *runner = g->bases[base];
  g->bases[base] = NULL;
  return runner;
}

static void reach(Game *g, const Batter *runner, int base) {
  if (base > 2) score(g, runner);
  else g->bases[base] = runner;
}

static void advance(Game *g, int n) {
  for (int base = 2; base >= 0; base--)
    if (g->bases[base]) reach(g, leave(g, base), base + n);
}

static void force(Game *g, const Batter *runner, int base) {
  if (base <= 2 && g->bases[base]) force(g, g->bases[base], base + 1);
  reach(g, runner, base);
}

static void try_steal(Game *g) {
  if (!g->bases[0] || g->bases[1] || !g->bases[0]->kind->steals || die(6) < 5) return;
  const Batter *runner = leave(g, 0);
  bool safe = below(100) < runner->kind->steals;
  if (safe) g->bases[1] = runner;
  else g->outs++;
  say(g, runner->name, safe ? "steals second" : "is caught stealing");
}

static Outcome outcome(const Kind *kind, int tired) {
  int roll = below(100 + 2 * tired);
  Outcome found = WALKS;
  while ((roll -= kind->odds[found] + (found <= SINGLES ? tired : 0)) >= 0) found++;
  return found;
}

static void at_bat(Game *g) {
  const Batter *batter = &LINEUPS[g->side][g->clubs[g->side].up++ % 9];
  int faced = g->clubs[1 - g->side].faced++;
  Outcome result = outcome(batter->kind, max(0, faced - 18));
  say(g, batter->name, VERBS[result].word);
  switch (result) {
    case WALKS: force(g, batter, 0); break;
    case FANS: g->outs++; break;
    case FLIES:
      if (++g->outs < 3 && g->bases[2] && die(6) >= 3) score(g, leave(g, 2));
      break;
    case GROUNDS:
      if (++g->outs < 3 && g->bases[0] && die(6) >= 4) {
        say(g, leave(g, 0)->name, "is forced out");
        g->outs++;
      }
      if (g->outs < 3) advance(g, 1);
      break;
    default: /* a hit, whose number is its bases */
      advance(g, (int)result + (g->outs == 2));
      reach(g, batter, (int)result - 1);
  }
}

static void half_inning(Game *g, int side) {
  g->side = side;
  g->outs = 0;
  memset(g->bases, 0, sizeof g->bases);
  while (g->outs < 3 && !(g->inning >= 9 && side == 1 && g->clubs[1].runs > g->clubs[0].runs)) {
    try_steal(g);
    if (g->outs < 3) at_bat(g);
  }
}

/* Cuts the text at its first space, and gives what follows. */
static char *cut_word(char *text) {
  char *space = strchr(text, ' ');
  if (!space) return NULL;
  *space = '\0';
  return space + 1;
}

static int most_points(void) {
  struct { const char *who; int points; } sheet[20]; /* the players and the clubs */
  int names = 0;
  for (int i = 0; i < line_count; i++) {
    char *who = strchr(lines[i], ':') + 2, *what = cut_word(who);
    cut_word(what);
    int row = 0, verb = 0;
    while (row < names && strcmp(sheet[row].who, who) != 0) row++;
    if (row == names) {
      sheet[names].who = who;
      sheet[names++].points = 0;
    }
    while (verb < LEN(VERBS) && strcmp(VERBS[verb].word, what) != 0) verb++;
    if (verb < LEN(VERBS)) sheet[row].points += VERBS[verb].points;
  }
  int most = INT32_MIN;
  for (int row = 0; row < names; row++) most = max(most, sheet[row].points);
  return most;
}

static int play(void) {
  Game g = {.clubs = {{.relievers = 3}, {.relievers = 3}}};
  line_count = 0;
  while (g.inning < 9 || g.clubs[0].runs == g.clubs[1].runs) {
    g.inning++;
    half_inning(&g, 0);
    half_inning(&g, 1);
  }
  return most_points();
}
