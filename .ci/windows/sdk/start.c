/* Where a program starts. */
int main(int count, char **arguments);
int _configure_narrow_argv(int mode);
int *__p___argc(void);
char ***__p___argv(void);
void exit(int status);

enum { WITHOUT_WILDCARDS = 1 };

void mainCRTStartup(void) {
  _configure_narrow_argv(WITHOUT_WILDCARDS);
  exit(main(*__p___argc(), *__p___argv()));
}
