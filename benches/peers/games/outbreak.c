/* The rules of outbreak.dsl: the team's score. */
#include "play.h"

/* Eight cities of each colour. */
enum {
  CHICAGO, MONTREAL, NEW_YORK, LONDON, MADRID, PARIS, ESSEN, MILAN,
  MEXICO_CITY, MIAMI, BOGOTA, LIMA, SAO_PAULO, LAGOS, KINSHASA, KHARTOUM,
  ALGIERS, CAIRO, ISTANBUL, MOSCOW, BAGHDAD, RIYADH, TEHRAN, KARACHI,
  CITIES, EPIDEMIC = CITIES, NOWHERE = -1
};
enum { COLOURS = 3, HAND_LIMIT = 7, DECK = 2 * CITIES + 4 };

static const struct { int len, to[4]; } LINKS[CITIES] = {
  [CHICAGO] = {2, {MONTREAL, MEXICO_CITY}},
  [MONTREAL] = {2, {CHICAGO, NEW_YORK}},
  [NEW_YORK] = {4, {MONTREAL, LONDON, MIAMI, MADRID}},
  [LONDON] = {4, {NEW_YORK, ESSEN, MADRID, PARIS}},
  [MADRID] = {4, {NEW_YORK, LONDON, ALGIERS, SAO_PAULO}},
  [PARIS] = {4, {LONDON, ESSEN, MILAN, ALGIERS}},
  [ESSEN] = {3, {LONDON, MILAN, PARIS}},
  [MILAN] = {3, {ESSEN, ISTANBUL, PARIS}},
  [MEXICO_CITY] = {3, {CHICAGO, MIAMI, LIMA}},
  [MIAMI] = {3, {MEXICO_CITY, BOGOTA, NEW_YORK}},
  [BOGOTA] = {3, {MIAMI, LIMA, SAO_PAULO}},
  [LIMA] = {2, {BOGOTA, MEXICO_CITY}},
  [SAO_PAULO] = {3, {BOGOTA, LAGOS, MADRID}},
  [LAGOS] = {3, {SAO_PAULO, KINSHASA, KHARTOUM}},
  [KINSHASA] = {2, {LAGOS, KHARTOUM}},
  [KHARTOUM] = {3, {KINSHASA, CAIRO, LAGOS}},
  [ALGIERS] = {4, {CAIRO, MADRID, PARIS, ISTANBUL}},
  [CAIRO] = {4, {RIYADH, KHARTOUM, ALGIERS, BAGHDAD}},
  [ISTANBUL] = {4, {MILAN, MOSCOW, ALGIERS, BAGHDAD}},
  [MOSCOW] = {2, {ISTANBUL, TEHRAN}},
  [BAGHDAD] = {4, {ISTANBUL, TEHRAN, CAIRO, KARACHI}},
  [RIYADH] = {2, {KARACHI, CAIRO}},
  [TEHRAN] = {3, {MOSCOW, KARACHI, BAGHDAD}},
  [KARACHI] = {3, {TEHRAN, RIYADH, BAGHDAD}},
};
static const int RATES[] = {2, 2, 3, 3, 4};

typedef struct { int len, cards[CITIES]; } Pile; /* the top is the end */
typedef struct { int treats, needs, actions, city, held[COLOURS]; Pile hand; } Player;

typedef struct {
  int cubes[CITIES][COLOURS], cures, outbreaks, epidemics;
  bool cured[COLOURS];
  uint32_t chain;
  Pile threats, struck;
} Game;

static int colour_of(int city) { return city / 8; }
static int total(const Game *g, int city) { return g->cubes[city][0] + g->cubes[city][1] + g->cubes[city][2]; }

static int take_bottom(Pile *pile) {
  int card = pile->cards[0];
  memmove(pile->cards, pile->cards + 1, (size_t)--pile->len * sizeof card);
  return card;
}

static void infect(Game *g, int city, int colour, int n) {
  if (g->chain >> city & 1) return;
  int wanted = g->cubes[city][colour] + n;
  g->cubes[city][colour] = min(3, wanted);
  if (wanted <= 3) return;
  g->outbreaks++;
  g->chain |= 1u << city;
  for (int i = 0; i < LINKS[city].len; i++) infect(g, LINKS[city].to[i], colour, 1);
}

static void strike(Game *g, int city, int n) {
  g->chain = 0;
  infect(g, city, colour_of(city), n);
  g->struck.cards[g->struck.len++] = city;
}

static void put_back(Game *g) {
  shuffle(g->struck.cards, g->struck.len);
  while (g->struck.len > 0) g->threats.cards[g->threats.len++] = g->struck.cards[--g->struck.len];
}

static void strike_next(Game *g, int n) {
  if (g->threats.len == 0) put_back(g);
  strike(g, g->threats.cards[--g->threats.len], n);
}

static void epidemic(Game *g) {
  g->epidemics++;
  if (g->threats.len > 0) strike(g, take_bottom(&g->threats), 3);
  put_back(g);
}

static int way_to_trouble(const Game *g, int start) {
  int queue[CITIES], first_step[CITIES], tail = 0;
  uint32_t seen = 1u << start;
  queue[tail++] = start;
  for (int head = 0; head < tail; head++) {
    int city = queue[head];
    for (int i = 0; i < LINKS[city].len; i++) {
      int next = LINKS[city].to[i];
      if (seen >> next & 1) continue;
      seen |= 1u << next;
      first_step[next] = city == start ? next : first_step[city];
      if (total(g, next) >= 2) return first_step[next];
      queue[tail++] = next;
    }
  }
  return NOWHERE;
}

static void cure(Game *g, Player *p, int colour) {
  int kept = 0;
  for (int i = 0; i < p->hand.len; i++)
    if (colour_of(p->hand.cards[i]) != colour) p->hand.cards[kept++] = p->hand.cards[i];
  p->hand.len = kept;
  p->held[colour] = 0;
  g->cured[colour] = true;
  g->cures++;
}

static void act(Game *g, Player *p) {
  for (int colour = 0; colour < COLOURS; colour++) {
    if (!g->cured[colour] && p->held[colour] >= p->needs) {
      cure(g, p, colour);
      return;
    }
  }
  int step = total(g, p->city) < 2 ? way_to_trouble(g, p->city) : NOWHERE;
  if (step != NOWHERE) {
    p->city = step;
    return;
  }
  int *cubes = g->cubes[p->city], worst = 0;
  for (int colour = 1; colour < COLOURS; colour++)
    if (cubes[colour] > cubes[worst]) worst = colour;
  cubes[worst] = max(0, cubes[worst] - (g->cured[worst] ? 3 : p->treats));
}

static void keep(Player *p, int card) {
  p->hand.cards[p->hand.len++] = card;
  p->held[colour_of(card)]++;
  if (p->hand.len > HAND_LIMIT) p->held[colour_of(take_bottom(&p->hand))]--;
}

static int play(void) {
  Game g = {.threats.len = CITIES};
  Player team[] = {
    {.treats = 3, .needs = 4, .actions = 4, .city = PARIS},
    {.treats = 1, .needs = 3, .actions = 4, .city = PARIS},
    {.treats = 1, .needs = 4, .actions = 5, .city = PARIS},
  };
  int deck[DECK], left = DECK, turns = 0;
  for (int i = 0; i < CITIES; i++) g.threats.cards[i] = i;
  for (int i = 0; i < DECK; i++) deck[i] = min(i / 2, EPIDEMIC);
  shuffle(g.threats.cards, CITIES);
  shuffle(deck, DECK);
  for (int i = 0; i < 6; i++) strike_next(&g, 3 - i / 2);
  for (; g.outbreaks < 8 && left > 0 && g.cures < COLOURS; turns++) {
    Player *p = &team[turns % LEN(team)];
    for (int i = 0; i < p->actions; i++) act(&g, p);
    for (int i = 0; i < 2; i++) {
      int card = deck[--left];
      if (card == EPIDEMIC) epidemic(&g);
      else keep(p, card);
    }
    for (int i = 0; i < RATES[g.epidemics]; i++) strike_next(&g, 1);
  }
  return 10 * g.cures + turns - 2 * g.outbreaks;
}
