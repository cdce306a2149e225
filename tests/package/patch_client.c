/* A game that ships no translator: patches the baked container on its standard input with the values that it has. */
#include <dovetail.h>
#include <stdio.h>

int main(void) {
  static char baked[1 << 16];
  static char variant[sizeof baked];
  const dovetail_patch_stage stage = {baked, fread(baked, 1, sizeof baked, stdin), NULL, variant};
  if (dovetail_patch(&stage, 1, NULL) != DOVETAIL_OK) return 1;
  return fwrite(variant, 1, stage.size, stdout) == stage.size ? 0 : 1;
}
