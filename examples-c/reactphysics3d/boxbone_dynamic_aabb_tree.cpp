// ReactPhysics3D's DynamicAABBTree on a Boxbone tree. Link this in place of its
// DynamicAABBTree.cpp.
//
// The class's header stays as it is, and its inline functions read `mNodes`. So that array lives on
// as a table with no links:
//
// - Node 0 is the root. Its box holds every leaf's, and its `dataPointer` is the Boxbone tree.
// - Any other node is the leaf of the body whose `bxb_id_index` is one less. It has the engine's
// data
//   and the exact fat box, and its `parentID` has the upper half of the body's id.
//
// The interface cannot report failure, so running out of memory ends in `Status::expect_ok`.
#include <reactphysics3d/collision/broadphase/DynamicAABBTree.h>
#include <reactphysics3d/containers/Array.h>
#include <reactphysics3d/containers/Pair.h>
#include <reactphysics3d/mathematics/Ray.h>
#include <reactphysics3d/memory/MemoryAllocator.h>

#include <boxbone.hpp>
#include <memory>

namespace reactphysics3d {
namespace {

constexpr int32 ROOT = 0;
constexpr double WORLD_LIMIT = float(BXB_MAX_COORDINATE);
// The most that Boxbone asks for. The engine's allocators give 16, and take multiples of 16.
constexpr size_t ALIGNMENT = 64;

void must(bxb_status status) { boxbone::Status(status).expect_ok(); }

size_t padded(size_t size) { return (size + 2 * ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

// The byte before the block says how far in it starts.
void *allocate(void *allocator, size_t size, size_t) {
  auto *start = static_cast<unsigned char *>(
      static_cast<MemoryAllocator *>(allocator)->allocate(padded(size)));
  if (!start) return nullptr;
  size_t offset = ALIGNMENT - reinterpret_cast<uintptr_t>(start) % ALIGNMENT;
  start[offset - 1] = static_cast<unsigned char>(offset);
  return start + offset;
}

void deallocate(void *allocator, void *block, size_t size, size_t) {
  auto *bytes = static_cast<unsigned char *>(block);
  static_cast<MemoryAllocator *>(allocator)->release(bytes - bytes[-1], padded(size));
}

TreeNode *new_nodes(MemoryAllocator &allocator, int32 count) {
  auto *nodes = static_cast<TreeNode *>(allocator.allocate(size_t(count) * sizeof(TreeNode)));
  must(nodes ? BXB_OK : BXB_ERROR_OUT_OF_MEMORY);
  std::uninitialized_default_construct_n(nodes, count);
  return nodes;
}

bxb_tree *tree_of(const TreeNode *nodes) {
  return static_cast<bxb_tree *>(nodes[ROOT].dataPointer);
}
int32 node_of(bxb_id id) { return int32(bxb_id_index(id)) + 1; }
bxb_id id_of(const TreeNode *nodes, int32 node) {
  return bxb_id(uint32(nodes[node].parentID)) << 32 | uint32(node - 1);
}

// Always a box that the tree accepts: a NaN becomes the limit, and an inverted box is flattened.
bxb_box to_box(const AABB &aabb) {
  bxb_double_box exact;
  for (int axis = 0; axis < 3; ++axis) {
    double low = aabb.getMin()[axis], high = aabb.getMax()[axis];
    low = low > -WORLD_LIMIT ? (low < WORLD_LIMIT ? low : WORLD_LIMIT) : -WORLD_LIMIT;
    exact.min[axis] = low;
    exact.max[axis] = high < WORLD_LIMIT ? (high > low ? high : low) : WORLD_LIMIT;
  }
  return boxbone::box_from_doubles(exact).value();
}

AABB fattened(AABB aabb, decimal share) {
  Vector3 reach = aabb.getExtent() * share / 2;
  aabb.inflate(reach.x, reach.y, reach.z);
  return aabb;
}

// Runs `search(elements, capacity, count)`, and then `visit` on each result until it returns false.
// The tree has returned by then, so `visit` is free to change it.
template <class Element, class Search, class Visit>
void search_then(MemoryAllocator &allocator, Search search, Visit visit) {
  Element first_few[64], *found = first_few;
  Array<Element> many(allocator);
  size_t count = 0;
  bxb_status status = search(found, std::size(first_few), &count);
  if (status == BXB_ERROR_BUFFER_TOO_SMALL) {
    many.addWithoutInit(count);
    status = search(found = &many[0], count, &count);
  }
  must(status);
  for (size_t at = 0; at < count && visit(found[at]); ++at) continue;
}

}  // namespace

const int32 TreeNode::NULL_TREE_NODE = -1;

DynamicAABBTree::DynamicAABBTree(MemoryAllocator &allocator, decimal fatAABBInflatePercentage)
    : mAllocator(allocator),
      mRootNodeID(ROOT),
      mFreeNodeID(TreeNode::NULL_TREE_NODE),
      mNbAllocatedNodes(GLOBAL_ALIGNMENT),
      mNbNodes(0),
      mFatAABBInflatePercentage(fatAABBInflatePercentage) {
  boxbone::TreeOptions options;
  options.allocator = {&allocator, allocate, deallocate};
  boxbone::Tree tree = boxbone::Tree::create(options).value();
  mNodes = new_nodes(allocator, mNbAllocatedNodes);
  mNodes[ROOT].dataPointer = tree.release();
}

DynamicAABBTree::~DynamicAABBTree() {
  bxb_tree_destroy(tree_of(mNodes));
  mAllocator.release(mNodes, size_t(mNbAllocatedNodes) * sizeof(TreeNode));
}

void DynamicAABBTree::reset() {
  must(bxb_tree_clear(tree_of(mNodes)));
  for (int32 node = ROOT + 1; node < mNbAllocatedNodes; ++node) mNodes[node].height = -1;
  mNbNodes = 0;
}

int32 DynamicAABBTree::addObjectInternal(const AABB &aabb) {
  const AABB fat = fattened(aabb, mFatAABBInflatePercentage);
  const bxb_box box = to_box(fat);
  bxb_id id;
  must(bxb_tree_insert(tree_of(mNodes), &box, 0, &id));
  const int32 node = node_of(id);
  while (node >= mNbAllocatedNodes) {
    TreeNode *larger = new_nodes(mAllocator, 2 * mNbAllocatedNodes);
    std::uninitialized_copy_n(mNodes, mNbAllocatedNodes, larger);
    mAllocator.release(std::exchange(mNodes, larger), size_t(mNbAllocatedNodes) * sizeof(TreeNode));
    mNbAllocatedNodes *= 2;
  }
  mNodes[node].parentID = int32(id >> 32);
  mNodes[node].height = 0;
  mNodes[node].aabb = fat;
  if (mNbNodes++ == 0) mNodes[ROOT].aabb = fat;
  mNodes[ROOT].aabb.mergeWithAABB(fat);
  return node;
}

void DynamicAABBTree::removeObject(int32 nodeID) {
  must(bxb_tree_remove(tree_of(mNodes), id_of(mNodes, nodeID)));
  mNodes[nodeID].height = -1;
  --mNbNodes;
}

// The engine's margin is a share of each side, so the fat box is made here and the tree adds none.
bool DynamicAABBTree::updateObject(int32 nodeID, const AABB &newAABB, bool forceReinsert) {
  AABB &fat = mNodes[nodeID].aabb;
  if (!forceReinsert && fat.contains(newAABB)) return false;
  fat = fattened(newAABB, mFatAABBInflatePercentage);
  mNodes[ROOT].aabb.mergeWithAABB(fat);
  const bxb_box box = to_box(fat);
  must(bxb_tree_move(tree_of(mNodes), id_of(mNodes, nodeID), &box, nullptr));
  return true;
}

// The engine passes the shapes that it added or moved since the last call, and a few others. It
// takes a pair in either order, so one search that finds each pair once replaces a query for each
// shape.
void DynamicAABBTree::reportAllShapesOverlappingWithShapes(
    const Array<int32> &nodesToTest, uint32 startIndex, size_t endIndex,
    Array<Pair<int32, int32>> &outOverlappingNodes) const {
  bxb_tree *tree = tree_of(mNodes);
  for (size_t at = startIndex; at < endIndex; ++at)
    must(bxb_tree_touch(tree, id_of(mNodes, nodesToTest[at])));
  struct Context {
    const TreeNode *nodes;
    Array<Pair<int32, int32>> &pairs;
  } context = {mNodes, outOverlappingNodes};
  auto on_pair = [](void *pointer, const bxb_pair *pair) noexcept -> uint32_t {
    auto &[nodes, pairs] = *static_cast<Context *>(pointer);
    const int32 first = node_of(pair->ids[0]), second = node_of(pair->ids[1]);
    if (nodes[first].aabb.testCollision(nodes[second].aabb)) pairs.add({first, second});
    return BXB_CONTINUE;
  };
  must(bxb_tree_find_pairs_each(tree, BXB_PAIRS_MOVED, 0, 1, on_pair, &context, nullptr));
  must(bxb_tree_clear_moved(tree));
}

void DynamicAABBTree::reportAllShapesOverlappingWithAABB(const AABB &aabb,
                                                         Array<int32> &overlappingNodes) const {
  const bxb_box box = to_box(aabb);
  auto query = [&](bxb_hit *hits, size_t capacity, size_t *count) {
    return bxb_tree_query_box(tree_of(mNodes), &box, nullptr, hits, capacity, count, nullptr);
  };
  search_then<bxb_hit>(mAllocator, query, [&](const bxb_hit &hit) {
    if (aabb.testCollision(mNodes[node_of(hit.id)].aabb)) overlappingNodes.add(node_of(hit.id));
    return true;
  });
}

// The callback returns 0 to stop, a negative number to ignore a shape, or a fraction to end the ray
// at.
void DynamicAABBTree::raycast(const Ray &ray, DynamicAABBTreeRaycastCallback &callback) const {
  if (!(ray.maxFraction >= 0)) return;
  bxb_double_sweep exact = {{}, {}, ray.maxFraction};
  Vector3 inverse;
  for (int axis = 0; axis < 3; ++axis) {
    exact.bounds.min[axis] = exact.bounds.max[axis] = ray.point1[axis];
    exact.direction[axis] = double(ray.point2[axis]) - ray.point1[axis];
    inverse[axis] = 1 / (ray.point2[axis] - ray.point1[axis]);
  }
  // A ray beyond the tree's range is tested against every leaf.
  constexpr float ALL = float(WORLD_LIMIT);
  bxb_sweep path = {{{-ALL, -ALL, -ALL}, {ALL, ALL, ALL}}, {}, 0};
  if (auto converted = boxbone::sweep_from_doubles(exact); converted.ok()) path = converted.value();

  auto cast = [&](bxb_cast_hit *hits, size_t capacity, size_t *count) {
    return bxb_tree_cast_box(tree_of(mNodes), &path, BXB_CAST_ALL, nullptr, hits, capacity, count,
                             nullptr);
  };
  decimal end = ray.maxFraction;
  search_then<bxb_cast_hit>(mAllocator, cast, [&](const bxb_cast_hit &hit) {
    const int32 node = node_of(hit.id);
    const bool is_still_there = mNodes[node].isLeaf() && id_of(mNodes, node) == hit.id;
    if (!is_still_there || !mNodes[node].aabb.testRayIntersect(ray.point1, inverse, end))
      return true;
    const decimal answer = callback.raycastBroadPhaseShape(node, Ray(ray.point1, ray.point2, end));
    if (answer > 0 && answer < end) end = answer;
    return answer != 0;
  });
}

int DynamicAABBTree::computeHeight() {
  boxbone::TreeStats stats;
  must(bxb_tree_get_stats(tree_of(mNodes), &stats));
  return int(stats.height);
}

}  // namespace reactphysics3d
