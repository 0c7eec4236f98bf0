/* Runs a fuzz target on files, and on every shorter start of the small ones, without libFuzzer. */
#include "fuzz.h"

enum {
    CUT_EVERYWHERE_UP_TO = 2048
};

int main(int count, char **arguments)
{
    static uint8_t data[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        if (!file) {
            perror(arguments[i]);
            return 1;
        }
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        for (size_t cut = size <= CUT_EVERYWHERE_UP_TO ? 0 : size; cut <= size; cut++)
            LLVMFuzzerTestOneInput(data, cut);
    }
    return 0;
}
