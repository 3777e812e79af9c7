/* Dice, and a main that prints the mean result of COUNT games. The file that includes this defines `play`.
   Usage: cc -O3 -march=native GAME.c -o game && ./game COUNT */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEN(array) ((int)(sizeof(array) / sizeof *(array)))

/* From 0 to n - 1, by wyrand. */
static inline int below(int n) {
  static uint64_t state = 1;
  state += 0xa0761d6478bd642f;
  __uint128_t mixed = (__uint128_t)state * (state ^ 0xe7037ed1a0b428db);
  return (int)((__uint128_t)(uint64_t)(mixed >> 64 ^ mixed) * (unsigned)n >> 64);
}

static inline int die(int sides) { return below(sides) + 1; }
static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

static inline void shuffle(int *items, int len) {
  for (int i = len - 1; i > 0; i--) {
    int j = below(i + 1), item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
}

static int play(void);

int main(int argc, char **argv) {
  long count = argc == 2 ? atol(argv[1]) : 0, total = 0;
  if (count < 1) {
    fprintf(stderr, "usage: %s COUNT\n", argv[0]);
    return 2;
  }
  for (long i = 0; i < count; i++) total += play();
  printf("%f\n", (double)total / (double)count);
  return 0;
}
