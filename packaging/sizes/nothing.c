/* What the other programs are compared with. */
int main(void) { return 0; }
