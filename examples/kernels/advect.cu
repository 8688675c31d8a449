// Carries the velocity along itself in 2D, with bilinear interpolation written out.
//
// plumebench check advect.cu --stage advect --entry advect --block 16x16 \
//   --bind velocity=velocity,result=out,width=nx,height=ny,dt=dt,h=cell_size
__device__ float2 blend(float2 a, float2 b, float t) {
  return make_float2(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y));
}

__global__ void advect(const float2* velocity, float2* result, int width, int height, float dt, float h) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= width || j >= height) return;
  const float2 v = velocity[j * width + i];
  const float x = fminf(fmaxf(i - dt * v.x / h, 0.0f), width - 1.0f);
  const float y = fminf(fmaxf(j - dt * v.y / h, 0.0f), height - 1.0f);
  const int i0 = (int)x;
  const int j0 = (int)y;
  const int i1 = min(i0 + 1, width - 1);
  const int j1 = min(j0 + 1, height - 1);
  const float2 below = blend(velocity[j0 * width + i0], velocity[j0 * width + i1], x - i0);
  const float2 above = blend(velocity[j1 * width + i0], velocity[j1 * width + i1], x - i0);
  result[j * width + i] = blend(below, above, y - j0);
}
