#!/usr/bin/env python3
"""`check` on CUDA source. All but the last test need only NVRTC."""
import subprocess
import unittest

from kernels import KernelTest, command_of, has_device
from workspace import PROGRAM


class Cuda(KernelTest):
    def test_the_program_links_none_of_nvidias_libraries(self):
        linked = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
        self.assertNotRegex(linked, "libcuda|nvrtc|nvidia")

    def test_arguments_are_listed_with_their_types(self):
        self.copy("advect.cu")
        listing = self.check("check advect.cu --stage advect")
        self.assertIn("velocity float2 const* velocity result float2* out width int nx", listing)
        self.assertIn("--bind 'velocity=velocity,result=out,width=nx,height=ny,dt=dt,h=cell_size'", listing)

    def test_halves_templates_and_the_usual_headers(self):
        self.write("k.cu", """#include <cuda_runtime.h>
          #include <cuda_fp16.h>
          #include <math.h>
          #define TWICE(x) \\
            ((x) + (x))
          template <class T> __global__ void __launch_bounds__(256) k(const T* __restrict__ p, T* q, dim3 size) {
            *q = TWICE(*p);
          }""")
        self.assertIn("p __half const* pressure q __half* out size dim3 size", self.check("check k.cu --stage jacobi --entry 'k<half>'"))

    def test_a_file_with_its_host_code(self):
        text = """#include <cstdint>
          #include <iostream>
          #include <vector>
          #define BOTH __host__ __device__
          namespace fluid {
          struct Size { int x, y; };
          constexpr int kSides = 4;
          BOTH inline
          int at(int i, int n) { return i < n ? i : n - 1; }
          static void check(cudaError_t e) { if (e) { std::cerr << "}" << '}' << "\\"{"; } }
          extern "C" {
          __global__ void relax(float* out, const float* p, uint32_t n) { out[0] = p[at(1, n)] / kSides; }
          void launch(float* out, const float* p) {
          #ifdef DEBUG
            check(cudaDeviceSynchronize());
          #endif
            relax<<<1, 1>>>(out, p, 1'000);
          }
          }
          }
          int main() { std::vector<float> host(4); }"""
        self.write("k.cu", text)
        self.assertIn("--bind 'out=out,p=pressure,n=size'", self.check("check k.cu --stage jacobi --entry fluid::relax"))
        self.write("k.cu", text.replace("/ kSides", "/ sides"))
        self.assertIn("k.cu(12): error", self.check("check k.cu --stage jacobi --entry fluid::relax", 2))

    def test_compile_errors_have_the_users_lines(self):
        printed = self.example("jacobi.cu", ("cell % nx;", "cell % mx;"), options="-D A=1", status=2)
        self.assertRegex(printed, r'jacobi\.cu\(8\): error: identifier "mx" is undefined')

    def test_mistakes_in_the_command_are_named(self):
        self.copy("jacobi.cu")
        self.assertIn("takes 6 arguments, and 3 are bound",
                      self.check("check jacobi.cu --stage jacobi --bind a=out,b=pressure,c=divergence", 2))
        self.assertIn("jacoby", self.check("check jacobi.cu --stage jacobi --entry jacoby", 2))
        self.assertIn("1024", self.check("check jacobi.cu --stage jacobi --block 64x64", 2))
        self.write("two.cu", "__global__ void a(float* p) {}\n__global__ void b(cudaTextureObject_t t) {}")
        self.assertIn("one of a, b", self.check("check two.cu --stage jacobi", 2))
        self.assertIn("can be bound", self.check("check two.cu --stage jacobi --entry b", 2))

    def test_a_fault_fails_the_kernel_and_no_card_is_status_3(self):
        self.copy("jacobi.cu", ("next[cell] =", "__trap(); next[cell] ="))
        if has_device("cuda"):
            self.assertIn("the launch failed", self.check(command_of("jacobi.cu"), 1))
        else:
            self.assertNotIn("FAIL", self.check(command_of("jacobi.cu"), 3))


if __name__ == "__main__":
    unittest.main()
