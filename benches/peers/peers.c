/* The simulations in plain scalar C: cc -O3 -march=native peers.c -o peers; ./peers WORKLOAD SIZE */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* wyrand, scaled by one multiplication. Its bias is far below what a benchmark can see. */
static inline int roll(unsigned faces) {
  static uint64_t counter;
  counter += 0xa0761d6478bd642f;
  __uint128_t product = (__uint128_t)counter * (counter ^ 0xe7037ed1a0b428db);
  uint32_t word = (uint32_t)((product >> 64) ^ product);
  return 1 + (int)((uint64_t)word * faces >> 32);
}

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

static double spin(long size) {
  long shown[4] = {0};
  for (long i = 0; i < size; i++) shown[roll(4) - 1]++;
  return (double)shown[1] / size;
}

static int pool(void) {
  int w = roll(6), x = roll(6), y = roll(6), z = roll(6);
  return w + x + y + z - min(min(w, x), min(y, z));
}

static int game(void) {
  int coins[4] = {10, 10, 10, 10}, pot = 0;
  for (int round = 0; round < 100; round++) {
    for (int seat = 0; seat < 4; seat++) {
      if (pot == 0) {
        for (int other = 0; other < 4; other++) coins[other] -= 3;
        pot = 12;
      }
      int gains[4] = {(pot + 1) / 2, pot, -3, 0};
      int gain = gains[roll(4) - 1];
      coins[seat] += gain;
      pot -= gain;
    }
  }
  return coins[0];
}

static int craps(void) {
  int first = roll(6) + roll(6), throw;
  if (first == 2 || first == 3 || first == 12) return false;
  if (first == 7 || first == 11) return true;
  do throw = roll(6) + roll(6);
  while (throw != 7 && throw != first);
  return throw == first;
}

typedef struct { int best, second; } Pair;

static inline Pair best_two(int dice) {
  Pair pair = {0, 0};
  while (dice--) {
    int die = roll(6);
    pair = (Pair){max(pair.best, die), max(pair.second, min(pair.best, die))};
  }
  return pair;
}

static int risk(void) {
  int attackers = 10, defenders = 10;
  while (attackers > 0 && defenders > 0) {
    Pair attack = best_two(min(3, attackers)), defence = best_two(min(2, defenders));
    bool both = attack.second > 0 && defence.second > 0;
    int wins = (attack.best > defence.best) + (both && attack.second > defence.second);
    defenders -= wins;
    attackers -= 1 + both - wins;
  }
  return attackers > 0;
}

static int chutes(void) {
  static const int jumps[101] = {
      [1] = 38,  [4] = 14,  [9] = 31,  [21] = 42, [28] = 84, [36] = 44, [51] = 67,
      [71] = 91, [80] = 100, [16] = 6, [47] = 26, [49] = 11, [56] = 53, [62] = 19,
      [64] = 60, [87] = 24, [93] = 73, [95] = 75, [98] = 78};
  int squares[2] = {0, 0};
  for (int player = 0;; player ^= 1) {
    int reached = squares[player] + roll(6);
    if (reached <= 100) squares[player] = jumps[reached] ? jumps[reached] : reached;
    if (squares[player] == 100) return player == 0;
  }
}

typedef struct { int coins[4], pot, left; bool out[4]; } Table;

static inline void pay(Table *table, int seat) {
  if (table->coins[seat] > 0) {
    table->coins[seat]--;
    table->pot++;
  } else if (!table->out[seat]) {
    table->out[seat] = true;
    table->left--;
  }
}

static int last(void) {
  Table table = {.coins = {5, 5, 5, 5}, .left = 4};
  for (int turn = 0;; turn = (turn + 1) % 4) {
    if (table.pot == 0)
      for (int seat = 0; seat < 4; seat++) pay(&table, seat);
    if (table.left == 1) return !table.out[0];
    while (table.out[turn]) turn = (turn + 1) % 4;
    int face = roll(4);
    int gain = face == 1 ? table.pot : face == 2 ? (table.pot + 1) / 2 : 0;
    table.coins[turn] += gain;
    table.pot -= gain;
    if (face == 3) pay(&table, turn);
  }
}

/* A macro, so that each trial is inlined in a loop of its own. */
#define MEAN_OF(trial)                               \
  if (strcmp(argv[1], #trial) == 0) {                \
    long sum = 0;                                    \
    for (long i = 0; i < size; i++) sum += trial();  \
    return printf("%f\n", (double)sum / size) < 0;   \
  }

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  long size = atol(argv[2]);
  if (strcmp(argv[1], "spin") == 0) return printf("%f\n", spin(size)) < 0;
  MEAN_OF(pool) MEAN_OF(game) MEAN_OF(craps) MEAN_OF(risk) MEAN_OF(chutes) MEAN_OF(last)
  return 2;
}
