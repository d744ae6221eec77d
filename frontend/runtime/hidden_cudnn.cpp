#include "frontend/runtime/hidden_cudnn.hpp"

#include "frontend/runtime/contains_any.hpp"

namespace warpsim::runtime {
namespace {

bool has_hidden_cudnn = false;

}  // namespace

bool replaces_cudnn(std::string_view kernel, unsigned architecture) {
  if (!has_hidden_cudnn) return false;
  // PyTorch prefers cuDNN's attention only from Hopper on.
  if (contains_any(kernel, {"pytorch_flash::", "fmha_cutlassF_f16", "fmha_cutlassF_bf16", "fmha_cutlassB_f16",
                            "fmha_cutlassB_bf16"}))
    return architecture >= 90;
  return kernel.find("at::native::") != kernel.npos &&
         contains_any(kernel, {"im2col_kernel", "col2im_", "vol2col_kernel", "vol2im_kernel", "batch_norm_",
                               "lstm_cell_", "gru_cell_"});
}

}  // namespace warpsim::runtime

extern "C" [[gnu::visibility("default")]] void warpsim_note_hidden_cudnn() {
  warpsim::runtime::has_hidden_cudnn = true;
}
