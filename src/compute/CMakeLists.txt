find_package(OpenCL REQUIRED)
keel_module(compute keel_io OpenCL::OpenCL)
keel_embed(keel_compute compute_kernels kernels/compute/*)
