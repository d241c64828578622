// Times a C tree-walking interpreter, named by -DPROTOTYPE, on agents read from standard input.
#define main prototype_main
#include PROTOTYPE
#undef main

static void read_tree(N *node) {
  char name[16];
  for (N *at = node; scanf("%15s", name) == 1 && strcmp(name, "end"); at++) {
    int type;
    float value;
    if (scanf("%d %f", &type, &value) != 2) exit(1);
    for (at->op = 0; at->op < NOPS && (strcmp(NM[at->op], name) || TY[at->op] != type);) at->op++;
    if (at->op == NOPS) exit(1);
    at->v = value;
  }
  fix(node);
}

int main(int count, char **arguments) {
  KC = 3, FUEL = 400, MUSTMOVE = 1, NOREP = 1, TIE = 5, T = 1;
  for (size_t i = 0; i < sizeof Z / sizeof(uint64_t); i++) ((uint64_t *)Z)[i] = rnd();
  for (Ag *agent = ag; scanf("%lf %lf %lf", &agent->w, agent->r2, agent->r2 + 1) == 3; agent++) {
    read_tree(agent->p.a);
    read_tree(agent->p.b);
    live[nl] = nl, nl++;
  }
  clock_t began = clock();
  while (clock() - began < atof(arguments[2]) * CLOCKS_PER_SEC) episode(atoi(arguments[1]), 0);
  printf("%f\n", TOTB * (double)CLOCKS_PER_SEC / (clock() - began));
}
