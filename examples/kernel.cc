// A made-up kernel with faults that a reviewer would point out.
#include "paddle/fluid/framework/tensor_util.h"
#include "paddle/phi/core/dense_tensor.h"

namespace phi {

std::shared_ptr<ShiftPlan> MakePlan(int64_t size) {
  return std::make_shared<ShiftPlan>(size);
}

template <typename T, typename Context>
void ShiftKernel(const Context& dev_ctx,
                 const DenseTensor& x,
                 std::vector<int64_t> steps,
                 DenseTensor* out) {
  PADDLE_ENFORCE_EQ(steps.size() > 0, true, errors::InvalidArgument("no steps"));
  T* shifted = out->mutable_data<T>(x.dims(), dev_ctx.GetPlace());
  MakePlan(x.numel())->Run(x.data<T>(), steps[0], shifted);
}

}  // namespace phi
