/* The rules of battleship.dsl: the winner's unhit ship squares, negative if the second player wins. */
#include "play.h"

typedef struct { int row, column; } Point;

enum { SIZE = 10, SHIPS = 5, SHIP_SQUARES = 17 };
enum { UNTRIED, MISS, HIT };
static const int LENGTH[SHIPS + 1] = {0, 5, 4, 3, 3, 2}; /* ship 0 is open sea */
static const Point DIRECTIONS[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

typedef struct { char at[SIZE][SIZE]; } Grid;
typedef struct { int ship; Point square; } Wound;

typedef struct {
  Point (*search)(const Grid *chart);
  Grid sea, chart;
  int afloat[SHIPS + 1], strength, wound_count;
  Wound wounds[SHIP_SQUARES];
} Player;

static Point along(Point p, Point step, int n) { return (Point){p.row + n * step.row, p.column + n * step.column}; }

static bool holds(const Grid *grid, Point p, int mark) {
  return p.row >= 0 && p.row < SIZE && p.column >= 0 && p.column < SIZE && grid->at[p.row][p.column] == mark;
}

static bool try_to_place(Grid *sea, int ship) {
  Point bow = {below(SIZE), below(SIZE)}, heading = DIRECTIONS[below(2)];
  for (int i = 0; i < LENGTH[ship]; i++)
    if (!holds(sea, along(bow, heading, i), 0)) return false;
  for (int i = 0; i < LENGTH[ship]; i++) {
    Point p = along(bow, heading, i);
    sea->at[p.row][p.column] = (char)ship;
  }
  return true;
}

/* With a stride of 2, only the black squares. */
static int find_open(const Grid *chart, int stride, Point *found) {
  int n = 0;
  for (int row = 0; row < SIZE; row++)
    for (int column = row % stride; column < SIZE; column += stride)
      if (chart->at[row][column] == UNTRIED) found[n++] = (Point){row, column};
  return n;
}

static int room(const Grid *chart, Point p) {
  int total = 0;
  for (int way = 0; way < LEN(DIRECTIONS); way++)
    for (int i = 1; i <= 3 && holds(chart, along(p, DIRECTIONS[way], i), UNTRIED); i++) total++;
  return total;
}

static Point chequers(const Grid *chart) {
  Point open[SIZE * SIZE];
  int n = find_open(chart, 2, open);
  if (n == 0) n = find_open(chart, 1, open);
  return open[below(n)];
}

static Point open_water(const Grid *chart) {
  Point open[SIZE * SIZE], best = {0, 0};
  int n = find_open(chart, 1, open), most = -1;
  for (int i = 0; i < 4; i++) {
    Point idea = open[below(n)];
    int value = room(chart, idea);
    if (value > most) {
      best = idea;
      most = value;
    }
  }
  return best;
}

static Point aim(const Player *me) {
  Point beside[4 * SHIP_SQUARES], in_line[4 * SHIP_SQUARES];
  int besides = 0, in_lines = 0;
  for (int i = 0; i < me->wound_count; i++) {
    for (int way = 0; way < LEN(DIRECTIONS); way++) {
      Point wound = me->wounds[i].square, p = along(wound, DIRECTIONS[way], 1);
      if (!holds(&me->chart, p, UNTRIED)) continue;
      beside[besides++] = p;
      if (holds(&me->chart, along(wound, DIRECTIONS[way], -1), HIT)) in_line[in_lines++] = p;
    }
  }
  if (in_lines > 0) return in_line[below(in_lines)];
  return besides > 0 ? beside[below(besides)] : me->search(&me->chart);
}

static void fire(Player *me, Player *enemy) {
  Point target = aim(me);
  int ship = enemy->sea.at[target.row][target.column];
  me->chart.at[target.row][target.column] = ship ? HIT : MISS;
  if (!ship) return;
  me->wounds[me->wound_count++] = (Wound){ship, target};
  enemy->strength--;
  if (--enemy->afloat[ship] > 0) return;
  int kept = 0;
  for (int i = 0; i < me->wound_count; i++)
    if (me->wounds[i].ship != ship) me->wounds[kept++] = me->wounds[i];
  me->wound_count = kept;
}

static int play(void) {
  Player players[2] = {{.search = chequers}, {.search = open_water}};
  for (Player *p = players; p < players + 2; p++) {
    for (int ship = 1; ship <= SHIPS; ship++) {
      while (!try_to_place(&p->sea, ship)) continue;
      p->afloat[ship] = LENGTH[ship];
      p->strength += LENGTH[ship];
    }
  }
  for (int seat = 0; players[seat].strength > 0; seat = 1 - seat) fire(&players[seat], &players[1 - seat]);
  return players[0].strength - players[1].strength;
}
