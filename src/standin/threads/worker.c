#include "worker.h"

_Thread_local Worker standin_worker;
FOR_KERNELS _Thread_local StandinPlace standin_place;
