#include "worker.h"

PER_WORKER Worker standin_worker;
FOR_KERNELS PER_WORKER StandinPlace standin_place;
