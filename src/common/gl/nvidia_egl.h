// libEGL loads only the drivers that a file registers. Colab and many containers have NVIDIA's
// driver but not that file, and without it there is no interop.
#pragma once

// Has libEGL load NVIDIA's driver too, if it is installed and the user has not chosen the drivers.
// Call it before any use of EGL. The first call may change the environment for a moment, so no
// other thread may be reading that.
void find_nvidia_egl(void);
