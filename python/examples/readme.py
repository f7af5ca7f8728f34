import numpy as np

import boxbone

tree = boxbone.Tree()
tree.insert([[0, 0, 0, 1, 1, 1], [4, 0, 0, 5, 3, 3]], user_data=[7, 8])  # min xyz, max xyz
hit = tree.raycast(origin=[2, 0.5, 0.5], direction=[1, 0, 0])
print(hit and (hit.user_data, hit.t))  # (8, 2.0)

poses = np.tile(boxbone.IDENTITY, (31, 2, 1))  # 31 samples, 2 joints: rotation, translation, scale
poses[:, 0, 4] = np.linspace(0, 3, 31)  # the root walks 3 m along x
clip = boxbone.compress(poses, parents=[-1, 0], sample_rate=30, precision=1e-4)
print(f"{clip.sample(0.5)[0, 4]:.3f}")  # 1.500
