/* The rules of crazy_eights.dsl: the first seat's penalty after four deals. */
#include "play.h"

enum { ACE = 1, TWO = 2, EIGHT = 8, QUEEN = 12, PACK = 52, SUITS = 4, NONE = -1 };
enum { PLANNER, CARELESS, DUMPER, SPOILER, SEATS };

typedef struct { int len, cards[PACK]; } Pile;

/* The pile does not hold the top card. */
typedef struct {
  Pile hands[SEATS], stock, pile;
  int top, called, seat, direction;
} Game;

static int rank(int card) { return (card >> 2) + 1; }
static int suit(int card) { return card & 3; }
static int penalty(int card) { return rank(card) == EIGHT ? 50 : min(rank(card), 10); }
static int next_seat(const Game *g) { return (g->seat + g->direction + SEATS) % SEATS; }

static bool fits(const Game *g, int card) {
  return rank(card) == EIGHT || suit(card) == g->called || rank(card) == rank(g->top);
}

static int suit_length(const Pile *hand, int wanted) {
  int n = 0;
  for (int i = 0; i < hand->len; i++) n += suit(hand->cards[i]) == wanted;
  return n;
}

static int merit(const Game *g, int card) {
  if (g->seat == DUMPER) return penalty(card);
  if (rank(card) == EIGHT) return 0;
  if (g->seat == PLANNER) return suit_length(&g->hands[g->seat], suit(card));
  bool nasty = rank(card) == TWO || rank(card) == QUEEN;
  return nasty && g->hands[next_seat(g)].len <= 3 ? 100 : penalty(card);
}

/* The place in the hand of the card to play. */
static int pick(const Game *g, const Pile *hand) {
  int places[PACK], n = 0, best = NONE, most = -1;
  for (int i = 0; i < hand->len; i++)
    if (fits(g, hand->cards[i])) places[n++] = i;
  if (n > 0 && g->seat == CARELESS) return places[below(n)];
  for (int i = 0; i < n; i++) {
    int value = merit(g, hand->cards[places[i]]);
    if (value > most) {
      best = places[i];
      most = value;
    }
  }
  return best;
}

static int draw(Game *g, Pile *hand) {
  if (g->stock.len == 0) {
    g->stock = g->pile;
    g->pile.len = 0;
    shuffle(g->stock.cards, g->stock.len);
  }
  if (g->stock.len == 0) return NONE;
  return hand->cards[hand->len++] = g->stock.cards[--g->stock.len];
}

static void play_card(Game *g, Pile *hand, int place) {
  g->pile.cards[g->pile.len++] = g->top;
  g->top = hand->cards[place];
  g->called = suit(g->top);
  hand->len--;
  for (int i = place; i < hand->len; i++) hand->cards[i] = hand->cards[i + 1];
  switch (rank(g->top)) {
    case EIGHT:
      g->called = 0;
      for (int s = 1; s < SUITS; s++)
        if (suit_length(hand, s) > suit_length(hand, g->called)) g->called = s;
      break;
    case TWO:
      g->seat = next_seat(g);
      draw(g, &g->hands[g->seat]);
      draw(g, &g->hands[g->seat]);
      break;
    case QUEEN: g->seat = next_seat(g); break;
    case ACE: g->direction = -g->direction; break;
  }
}

static void take_turn(Game *g, Pile *hand) {
  int place = pick(g, hand);
  for (int tries = 0; place == NONE && tries < 3; tries++) {
    int card = draw(g, hand);
    if (card == NONE) return;
    if (fits(g, card)) place = hand->len - 1;
  }
  if (place != NONE) play_card(g, hand, place);
}

static int one_deal(int leader) {
  Game g = {.stock.len = PACK, .seat = leader, .direction = 1};
  for (int i = 0; i < PACK; i++) g.stock.cards[i] = i;
  shuffle(g.stock.cards, PACK);
  for (int i = 0; i < 7 * SEATS; i++) draw(&g, &g.hands[i / 7]);
  g.top = g.stock.cards[--g.stock.len];
  g.called = suit(g.top);
  for (int turn = 0; turn < 200; turn++) {
    Pile *hand = &g.hands[g.seat];
    take_turn(&g, hand);
    if (hand->len == 0) break;
    g.seat = next_seat(&g);
  }
  int total = 0;
  for (int i = 0; i < g.hands[0].len; i++) total += penalty(g.hands[0].cards[i]);
  return total;
}

static int play(void) {
  int total = 0;
  for (int leader = 0; leader < SEATS; leader++) total += one_deal(leader);
  return total;
}
