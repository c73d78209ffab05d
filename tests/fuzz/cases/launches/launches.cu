wave << <grid, block >> > (out);
wave<<<{8, 8}, {16, 16}, 0, stream>>> \
(out);
operator<<<T>>>(a);
