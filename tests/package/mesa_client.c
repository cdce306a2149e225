/* A C99 user of Mesa's interface. Usage: mesa_client < FRAGMENT_SHADER > DXIL */
#include <spirv_to_dxil.h>
#include <stdio.h>

int main(void) {
  static uint32_t words[1 << 16];
  const size_t count = fread(words, 4, sizeof words / 4, stdin);
  const struct dxil_spirv_runtime_conf conf = {
      .runtime_data_cbv = {31, 0}, .push_constant_cbv = {30, 0}, .shader_model_max = SHADER_MODEL_6_2};
  struct dxil_spirv_object dxil;
  if (!spirv_to_dxil(words, count, NULL, 0, DXIL_SPIRV_SHADER_FRAGMENT, "main", NO_DXIL_VALIDATION, NULL, &conf, NULL,
                     &dxil)) {
    return 1;
  }
  fwrite(dxil.binary.buffer, 1, dxil.binary.size, stdout);
  spirv_to_dxil_free(&dxil);
  return 0;
}
