/* The rules of landlord.dsl: what the first player is worth at the end. */
#include "play.h"

/* The kinds of square. Those up to WORKS can be bought, and those before STATION are streets. */
typedef enum { BROWN, SKY, PINK, ORANGE, RED, YELLOW, GREEN, BLUE, STATION, WORKS, TAX, CARD, POLICE, REST } Kind;
typedef struct { Kind kind; int price, rent; } Square;

static const Square BOARD[] = {
  {REST, 0, 0}, {BROWN, 60, 2}, {CARD, 0, 0}, {BROWN, 60, 4}, {TAX, 200, 0},
  {STATION, 200, 0}, {SKY, 100, 6}, {CARD, 0, 0}, {SKY, 100, 6}, {SKY, 120, 8},
  {REST, 0, 0}, {PINK, 140, 10}, {WORKS, 150, 0}, {PINK, 140, 10}, {PINK, 160, 12},
  {STATION, 200, 0}, {ORANGE, 180, 14}, {CARD, 0, 0}, {ORANGE, 180, 14}, {ORANGE, 200, 16},
  {REST, 0, 0}, {RED, 220, 18}, {CARD, 0, 0}, {RED, 220, 18}, {RED, 240, 20},
  {STATION, 200, 0}, {YELLOW, 260, 22}, {YELLOW, 260, 22}, {WORKS, 150, 0}, {YELLOW, 280, 24},
  {POLICE, 0, 0}, {GREEN, 300, 26}, {GREEN, 300, 26}, {CARD, 0, 0}, {GREEN, 320, 28},
  {STATION, 200, 0}, {CARD, 0, 0}, {BLUE, 350, 35}, {TAX, 100, 0}, {BLUE, 400, 50},
};

typedef struct { enum { TO, BACK, TO_JAIL, PARDON, CASH, FINE, PER_HOUSE, FROM_EACH } effect; int n; } Card;

static const Card CARDS[] = {
  {TO, 0}, {TO, 5}, {TO, 39}, {BACK, 3}, {TO_JAIL, 0}, {PARDON, 0},
  {CASH, 50}, {CASH, 150}, {FINE, 50}, {PER_HOUSE, 40}, {FROM_EACH, 10},
};
static const int RENT_FACTOR[] = {1, 5, 15, 30, 40};
enum { SQUARES = LEN(BOARD), SEATS = 3, JAIL = 10, HOUSE_PRICE = 100 };

typedef struct {
  int cash, reserve, at, jailed, pardons, houses, owns[WORKS + 1], deeds[SQUARES], deed_count;
  bool out;
} Player;

typedef struct {
  Player players[SEATS], *owner[SQUARES];
  int houses[SQUARES], deck[LEN(CARDS)], drawn, left;
} Game;

static void land(Game *g, Player *p, int place);

static bool can_spend(const Player *p, int price) { return p->cash - price >= p->reserve; }

static void pay(Game *g, Player *p, int amount, Player *payee) {
  int paid = min(amount, p->cash);
  p->cash -= paid;
  if (payee) payee->cash += paid;
  if (paid == amount) return;
  for (int i = 0; i < p->deed_count; i++) {
    g->owner[p->deeds[i]] = NULL;
    g->houses[p->deeds[i]] = 0;
  }
  p->deed_count = p->houses = 0;
  p->out = true;
  g->left--;
}

static void jail(Player *p) {
  p->at = JAIL;
  p->jailed = 3;
}

static void move_to(Game *g, Player *p, int place) {
  if (place < p->at) p->cash += 200;
  land(g, p, place);
}

static int rent(const Game *g, int place) {
  const int *owns = g->owner[place]->owns;
  switch (BOARD[place].kind) {
    case STATION: return 25 << (owns[STATION] - 1);
    case WORKS: return (die(6) + die(6)) * (owns[WORKS] == 2 ? 10 : 4);
    default: return BOARD[place].rent * RENT_FACTOR[g->houses[place]];
  }
}

static void visit(Game *g, Player *p, int place) {
  Player *owner = g->owner[place];
  if (!owner && can_spend(p, BOARD[place].price)) {
    p->cash -= BOARD[place].price;
    p->owns[BOARD[place].kind]++;
    p->deeds[p->deed_count++] = place;
    g->owner[place] = p;
  } else if (owner && owner != p) {
    pay(g, p, rent(g, place), owner);
  }
}

static void draw_card(Game *g, Player *p) {
  Card card = CARDS[g->deck[g->drawn++ % LEN(CARDS)]];
  switch (card.effect) {
    case TO: move_to(g, p, card.n); break;
    case BACK: land(g, p, (p->at + SQUARES - card.n) % SQUARES); break;
    case TO_JAIL: jail(p); break;
    case PARDON: p->pardons++; break;
    case CASH: p->cash += card.n; break;
    case FINE: pay(g, p, card.n, NULL); break;
    case PER_HOUSE: pay(g, p, card.n * p->houses, NULL); break;
    case FROM_EACH:
      for (Player *other = g->players; other < g->players + SEATS; other++)
        if (other != p && !other->out) pay(g, other, card.n, p);
  }
}

static void land(Game *g, Player *p, int place) {
  p->at = place;
  switch (BOARD[place].kind) {
    case TAX: pay(g, p, BOARD[place].price, NULL); break;
    case CARD: draw_card(g, p); break;
    case POLICE: jail(p); break;
    case REST: break;
    default: visit(g, p, place);
  }
}

/* One house, on the street with the fewest, and of those the nearest to Go. */
static void build(Game *g, Player *p) {
  if (!can_spend(p, HOUSE_PRICE)) return;
  int site = -1, fewest = 4;
  for (int i = 0; i < p->deed_count; i++) {
    int place = p->deeds[i], houses = g->houses[place];
    if (BOARD[place].kind >= STATION || p->owns[BOARD[place].kind] < 2) continue;
    if (houses < fewest || (houses == fewest && place < site)) {
      site = place;
      fewest = houses;
    }
  }
  if (site < 0) return;
  p->cash -= HOUSE_PRICE;
  p->houses++;
  g->houses[site]++;
}

static void take_turn(Game *g, Player *p) {
  for (int throw = 1; throw <= 3; throw++) {
    int a = die(6), b = die(6);
    if (p->jailed > 0) {
      if (p->pardons > 0) {
        p->pardons--;
      } else if (a != b) {
        p->jailed--;
        break;
      }
      p->jailed = 0;
    }
    if (a == b && throw == 3) {
      jail(p);
      break;
    }
    move_to(g, p, (p->at + a + b) % SQUARES);
    if (a != b || p->jailed > 0 || p->out) break;
  }
  build(g, p);
}

static int play(void) {
  Game g = {
    .players = {{.cash = 1500, .reserve = 100}, {.cash = 1500, .reserve = 300}, {.cash = 1500, .reserve = 500}},
    .left = SEATS,
  };
  for (int i = 0; i < LEN(CARDS); i++) g.deck[i] = i;
  shuffle(g.deck, LEN(CARDS));
  for (int round = 0; round < 40 && g.left != 1; round++)
    for (int seat = 0; seat < SEATS; seat++)
      if (!g.players[seat].out) take_turn(&g, &g.players[seat]);
  const Player *first = g.players;
  int worth = first->cash + HOUSE_PRICE * first->houses;
  for (int i = 0; i < first->deed_count; i++) worth += BOARD[first->deeds[i]].price;
  return worth;
}
