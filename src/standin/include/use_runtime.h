// Stands for the smaller CUDA headers that people include.
#include <cuda_runtime.h>
