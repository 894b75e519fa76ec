// The linker takes this only for a test program that has no main() of its own.
#include "support/lab.h"

int main(int count, char **values) {
    return Lab_run(count > 1 ? values[1] : NULL);
}
