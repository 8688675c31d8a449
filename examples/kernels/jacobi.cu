// One Jacobi sweep in 3D, with a thread for each cell in one long row.
//
// plumebench check jacobi.cu --stage jacobi --entry jacobi --block 256 \
//   --bind next=out,p=pressure,b=divergence,nx=nx,ny=ny,nz=nz
extern "C" __global__ void jacobi(float* next, const float* p, const float* b, int nx, int ny, int nz) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= nx * ny * nz) return;
  const int x = cell % nx;
  const int y = cell / nx % ny;
  const int z = cell / (nx * ny);
  float sum = p[x > 0 ? cell - 1 : cell] + p[x < nx - 1 ? cell + 1 : cell];
  sum += p[y > 0 ? cell - nx : cell] + p[y < ny - 1 ? cell + nx : cell];
  sum += p[z > 0 ? cell - nx * ny : cell] + p[z < nz - 1 ? cell + nx * ny : cell];
  next[cell] = (sum - b[cell]) / 6.0f;
}
