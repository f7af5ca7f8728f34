"""The constants, types and functions of boxbone.h, under their C names.

Generated from src/ffi: `BOXBONE_UPDATE_HEADER=1 cargo test --test header` rewrites this file.
"""

# ruff: noqa: E501
# fmt: off

import ctypes as ct
from typing import Any

BXB_OK = 0
BXB_ERROR_NULL_POINTER = 1
BXB_ERROR_INVALID_ARGUMENT = 2
BXB_ERROR_OUT_OF_MEMORY = 3
BXB_ERROR_BUFFER_TOO_SMALL = 4
BXB_ERROR_STRUCT_SIZE = 5
BXB_ERROR_UNSUPPORTED_SIMD = 6
BXB_ERROR_LIMIT_EXCEEDED = 7
BXB_ERROR_BUSY = 8
BXB_ERROR_INTERNAL = 9
BXB_ERROR_INVALID_BOX = 10
BXB_ERROR_OUT_OF_RANGE = 11
BXB_ERROR_STALE_ID = 12
BXB_ERROR_DUPLICATE_ID = 13
BXB_ERROR_INVALID_TREE = 14
BXB_ERROR_NOT_FINITE = 15
BXB_ERROR_INVALID_PARENTS = 16
BXB_ERROR_INVALID_ROTATION = 17
BXB_ERROR_INVALID_PRECISION = 18
BXB_ERROR_CORRUPT = 19
BXB_ERROR_NEWER_FORMAT = 20
BXB_ERROR_REST_POSE = 21
BXB_ERROR_CANCELLED = 22
BXB_ERROR_IO = 23
BXB_ERROR_INVALID_FILE = 24
BXB_ERROR_UNSUPPORTED_FILE = 25
BXB_ERROR_NO_ANIMATION = 26
BXB_ERROR_NOT_FOUND = 27
BXB_VERSION_MAJOR = 1
BXB_VERSION_MINOR = 2
BXB_VERSION_PATCH = 0
BXB_SIMD_AUTO = 0
BXB_SIMD_SCALAR = 1
BXB_SIMD_SSE41 = 2
BXB_SIMD_AVX2 = 3
BXB_SIMD_NEON = 4
BXB_SIMD_SIMD128 = 5
BXB_STOP = 0
BXB_CONTINUE = 1
BXB_MAX_COORDINATE = 1e18
BXB_MAX_BODIES = 16777216
BXB_MAX_HEIGHT = 64
BXB_LAYOUT_WIDE = 0
BXB_LAYOUT_BINARY_VOLUME = 1
BXB_LAYOUT_BINARY_HEIGHT = 2
BXB_CAST_NEAREST = 0
BXB_CAST_ANY = 1
BXB_CAST_ALL = 2
BXB_PAIRS_ALL = 0
BXB_PAIRS_MOVED = 1
BXB_MAX_JOINTS = 65535
BXB_MAX_SCALARS = 65535
BXB_MAX_SAMPLES = 16777216
BXB_MAX_MARKERS = 65535
BXB_MAX_UNPACKED_BYTES = 268435456
BXB_MODE_BLEND_SAFE = 0
BXB_MODE_SMALLEST = 1
BXB_EFFORT_NORMAL = 0
BXB_EFFORT_HIGH = 1
BXB_ESTIMATE_ALL_DESCENDANTS = 0
BXB_ESTIMATE_FURTHEST_DESCENDANT = 1
BXB_ESTIMATE_OWN_SHELL = 2
BXB_SCALE_MATRIX = 0
BXB_SCALE_SEPARATE = 1
BXB_LOOP_DEFAULT = 0
BXB_LOOP_CLAMP = 1
BXB_LOOP_WRAP = 2
BXB_ADDITIVE_NONE = 0
BXB_ADDITIVE_RELATIVE = 1
BXB_ADDITIVE_MULTIPLIED_SCALE = 2
BXB_ADDITIVE_ONE_PLUS_SCALE = 3
BXB_PROMISE_SAMPLES = 0
BXB_PROMISE_ANY_TIME = 1
BXB_STEP_ROTATION = 1
BXB_STEP_TRANSLATION = 2
BXB_STEP_SCALE = 4
BXB_ROUND_INTERPOLATE = 0
BXB_ROUND_FLOOR = 1
BXB_ROUND_CEILING = 2
BXB_ROUND_NEAREST = 3
BXB_AXIS_NONE = 0
BXB_AXIS_X = 1
BXB_AXIS_Y = 2
BXB_AXIS_Z = 3
BXB_AXIS_NEGATIVE_X = 4
BXB_AXIS_NEGATIVE_Y = 5
BXB_AXIS_NEGATIVE_Z = 6
BXB_SKIP = 4294967295
BXB_ALONG_X = 1
BXB_ALONG_Y = 2
BXB_ALONG_Z = 4
BXB_ALONG_GROUND = 8
BXB_TURN_NONE = 0
BXB_TURN_X = 1
BXB_TURN_Y = 2
BXB_TURN_Z = 3
BXB_TURN_ALL = 4
BXB_TURN_UP = 5
BXB_LAYER_BLEND = 0
BXB_LAYER_OVERRIDE = 1
BXB_LAYER_ADDITIVE = 2
BXB_LAYER_OVERRIDE_OBJECT = 3
BXB_MATRIX_COLUMNS_3X4 = 0
BXB_MATRIX_ROWS_3X4 = 1
BXB_MATRIX_COLUMNS_4X4 = 2
BXB_MATRIX_ROWS_4X4 = 3

bxb_status = ct.c_int32

class bxb_diagnostic(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("status", bxb_status),
        ("joint", ct.c_int32),
        ("scalar", ct.c_int32),
        ("sample", ct.c_int64),
        ("line", ct.c_int64),
        ("message", ct.c_char * 512),
    )

bxb_simd = ct.c_uint32

class bxb_allocator(ct.Structure):
    _fields_ = (
        ("context", ct.c_void_p),
        ("allocate", ct.c_void_p),
        ("deallocate", ct.c_void_p),
    )

class bxb_box(ct.Structure):
    _fields_ = (
        ("min", ct.c_float * 3),
        ("max", ct.c_float * 3),
    )

class bxb_transform(ct.Structure):
    _fields_ = (
        ("rotation", ct.c_float * 4),
        ("translation", ct.c_float * 3),
        ("scale", ct.c_float * 3),
    )

class bxb_matrix(ct.Structure):
    _fields_ = (
        ("axes", ct.c_float * 3 * 3),
        ("translation", ct.c_float * 3),
    )

class bxb_tree(ct.Structure):
    """Opaque."""

bxb_id = ct.c_uint64

class bxb_filter(ct.Structure):
    _fields_ = (
        ("category", ct.c_uint64),
        ("mask", ct.c_uint64),
    )

class bxb_visits(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("reserved", ct.c_uint32),
        ("nodes", ct.c_uint64),
        ("leaves", ct.c_uint64),
    )

bxb_job = ct.CFUNCTYPE(None, ct.c_void_p, ct.c_uint32)

class bxb_job_system(ct.Structure):
    _fields_ = (
        ("context", ct.c_void_p),
        ("parallel_for", ct.c_void_p),
    )

bxb_tree_layout = ct.c_uint32

class bxb_tree_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("layout", bxb_tree_layout),
        ("simd", bxb_simd),
        ("margin", ct.c_float),
        ("allocator", bxb_allocator),
        ("job_system", bxb_job_system),
    )

class bxb_hit(ct.Structure):
    _fields_ = (
        ("id", bxb_id),
        ("user_data", ct.c_uint64),
    )

class bxb_plane(ct.Structure):
    _fields_ = (
        ("normal", ct.c_float * 3),
        ("offset", ct.c_float),
    )

class bxb_neighbor(ct.Structure):
    _fields_ = (
        ("id", bxb_id),
        ("user_data", ct.c_uint64),
        ("distance", ct.c_float),
        ("reserved", ct.c_uint32),
    )

bxb_hit_callback = ct.CFUNCTYPE(ct.c_uint32, ct.c_void_p, ct.POINTER(bxb_hit))

class bxb_ray(ct.Structure):
    _fields_ = (
        ("origin", ct.c_float * 3),
        ("direction", ct.c_float * 3),
        ("max_t", ct.c_float),
    )

class bxb_sweep(ct.Structure):
    _fields_ = (
        ("bounds", bxb_box),
        ("direction", ct.c_float * 3),
        ("max_t", ct.c_float),
    )

class bxb_cast_hit(ct.Structure):
    _fields_ = (
        ("id", bxb_id),
        ("user_data", ct.c_uint64),
        ("t", ct.c_float),
        ("reserved", ct.c_uint32),
    )

bxb_cast_mode = ct.c_uint32

bxb_cast_callback = ct.CFUNCTYPE(ct.c_float, ct.c_void_p, ct.POINTER(bxb_cast_hit), ct.c_float)

class bxb_search(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("mode", bxb_cast_mode),
        ("count", ct.c_size_t),
        ("rays", ct.c_void_p),
        ("sweeps", ct.c_void_p),
        ("points", ct.c_void_p),
        ("stride", ct.c_size_t),
        ("filter", ct.c_void_p),
        ("skipped_groups", ct.c_void_p),
        ("k", ct.c_uint32),
        ("max_distance", ct.c_float),
    )

class bxb_double_box(ct.Structure):
    _fields_ = (
        ("min", ct.c_double * 3),
        ("max", ct.c_double * 3),
    )

class bxb_double_sweep(ct.Structure):
    _fields_ = (
        ("bounds", bxb_double_box),
        ("direction", ct.c_double * 3),
        ("max_t", ct.c_double),
    )

class bxb_pair(ct.Structure):
    _fields_ = (
        ("ids", bxb_id * 2),
        ("user_data", ct.c_uint64 * 2),
    )

bxb_pair_mode = ct.c_uint32

bxb_pair_callback = ct.CFUNCTYPE(ct.c_uint32, ct.c_void_p, ct.POINTER(bxb_pair))

class bxb_body(ct.Structure):
    _fields_ = (
        ("id", bxb_id),
        ("user_data", ct.c_uint64),
        ("filter", bxb_filter),
        ("bounds", bxb_box),
        ("is_static", ct.c_uint32),
        ("moved", ct.c_uint32),
    )

class bxb_node(ct.Structure):
    _fields_ = (
        ("id", bxb_id),
        ("user_data", ct.c_uint64),
        ("bounds", bxb_box),
        ("depth", ct.c_uint32),
        ("child_count", ct.c_uint32),
    )

class bxb_tree_stats(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("layout", bxb_tree_layout),
        ("simd", bxb_simd),
        ("margin", ct.c_float),
        ("bodies", ct.c_uint64),
        ("moved", ct.c_uint64),
        ("nodes", ct.c_uint64),
        ("height", ct.c_uint64),
        ("kept_pairs", ct.c_uint64),
        ("bytes", ct.c_uint64),
        ("pair_bytes", ct.c_uint64),
        ("internal_area", ct.c_double),
    )

bxb_node_callback = ct.CFUNCTYPE(ct.c_uint32, ct.c_void_p, ct.POINTER(bxb_node))

class bxb_clip(ct.Structure):
    """Opaque."""

bxb_compress_mode = ct.c_uint32

bxb_effort = ct.c_uint32

bxb_estimate = ct.c_uint32

bxb_scale_composition = ct.c_uint32

bxb_looping = ct.c_uint32

bxb_additive = ct.c_uint32

bxb_promise = ct.c_uint32

bxb_rounding = ct.c_uint32

bxb_axis = ct.c_uint32

class bxb_axes(ct.Structure):
    _fields_ = (
        ("up", bxb_axis),
        ("forward", bxb_axis),
        ("left_handed", ct.c_uint32),
    )

class bxb_raw_clip(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("joint_count", ct.c_uint32),
        ("sample_count", ct.c_uint32),
        ("scalar_count", ct.c_uint32),
        ("sample_rate", ct.c_double),
        ("poses", ct.c_void_p),
        ("parents", ct.c_void_p),
        ("stepped", ct.c_void_p),
        ("scalars", ct.c_void_p),
        ("stepped_scalars", ct.c_void_p),
        ("additive", bxb_additive),
        ("additive_base_pose_count", ct.c_uint32),
        ("additive_base", ct.c_void_p),
        ("name", ct.c_char_p),
        ("joint_names", ct.c_void_p),
        ("scalar_names", ct.c_void_p),
        ("reserved", ct.c_size_t),
        ("cuts", ct.c_void_p),
        ("scalar_cuts", ct.c_void_p),
        ("mesh_boxes", ct.c_void_p),
        ("sampling_errors", ct.c_void_p),
        ("scalar_spans", ct.c_void_p),
        ("loop_end", ct.c_void_p),
        ("object_shell", ct.c_float),
        ("promise", bxb_promise),
        ("between", ct.c_float),
        ("axes", bxb_axes),
        ("marker_names", ct.c_void_p),
        ("marker_times", ct.c_void_p),
        ("marker_count", ct.c_size_t),
    )

bxb_progress_callback = ct.CFUNCTYPE(ct.c_uint32, ct.c_void_p, ct.c_double)

class bxb_compress_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("precision", ct.c_float),
        ("shell_distance", ct.c_float),
        ("scalar_precision", ct.c_float),
        ("mode", bxb_compress_mode),
        ("fast_decode", ct.c_uint32),
        ("estimate", bxb_estimate),
        ("scale_composition", bxb_scale_composition),
        ("looping", bxb_looping),
        ("store_parents", ct.c_uint32),
        ("meters_per_unit", ct.c_float),
        ("simd", bxb_simd),
        ("joint_precisions", ct.c_void_p),
        ("joint_shell_distances", ct.c_void_p),
        ("scalar_precisions", ct.c_void_p),
        ("rest_pose", ct.c_void_p),
        ("progress", ct.c_void_p),
        ("progress_context", ct.c_void_p),
        ("allocator", bxb_allocator),
        ("effort", bxb_effort),
        ("reserved", ct.c_uint32),
    )

class bxb_compress_report(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("joint", ct.c_uint32),
        ("sample", ct.c_uint32),
        ("scalar", ct.c_uint32),
        ("max_error", ct.c_double),
        ("max_scalar_error", ct.c_double),
        ("max_ratio", ct.c_double),
        ("starting_ratio", ct.c_double),
        ("evaluations", ct.c_uint64),
        ("raw_bytes", ct.c_uint64),
        ("bytes", ct.c_uint64),
        ("warning_joint", ct.c_uint32),
        ("warning_sample", ct.c_uint32),
        ("warning", ct.c_char * 256),
    )

class bxb_open_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("copy", ct.c_uint32),
        ("skip_checksum", ct.c_uint32),
        ("looping", bxb_looping),
        ("simd", bxb_simd),
        ("rest_pose_joint_count", ct.c_uint32),
        ("rest_pose", ct.c_void_p),
        ("allocator", bxb_allocator),
    )

class bxb_pose_layout(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("stride", ct.c_uint32),
        ("rotation_offset", ct.c_uint32),
        ("translation_offset", ct.c_uint32),
        ("scale_offset", ct.c_uint32),
        ("w_first", ct.c_uint32),
        ("slots", ct.c_void_p),
        ("slot_count", ct.c_size_t),
    )

class bxb_clip_info(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("format_version", ct.c_uint32),
        ("joint_count", ct.c_uint32),
        ("scalar_count", ct.c_uint32),
        ("sample_count", ct.c_uint32),
        ("looping", bxb_looping),
        ("sample_rate", ct.c_double),
        ("duration", ct.c_double),
        ("scale_composition", bxb_scale_composition),
        ("additive", bxb_additive),
        ("precision", ct.c_float),
        ("shell_distance", ct.c_float),
        ("meters_per_unit", ct.c_float),
        ("simd", bxb_simd),
        ("needs_rest_pose", ct.c_uint32),
        ("has_parents", ct.c_uint32),
        ("has_joint_names", ct.c_uint32),
        ("has_scalar_names", ct.c_uint32),
        ("knot_spacing", ct.c_uint32),
        ("default_tracks", ct.c_uint32),
        ("constant_tracks", ct.c_uint32),
        ("moving_tracks", ct.c_uint32),
        ("raw_tracks", ct.c_uint32),
        ("header_bytes", ct.c_uint32),
        ("constant_bytes", ct.c_uint32),
        ("track_setup_bytes", ct.c_uint32),
        ("knot_bytes", ct.c_uint32),
        ("segment_table_bytes", ct.c_uint32),
        ("residual_bytes", ct.c_uint32),
        ("raw_track_bytes", ct.c_uint32),
        ("scalar_bytes", ct.c_uint32),
        ("metadata_bytes", ct.c_uint32),
        ("name", ct.c_char_p),
        ("reserved", ct.c_size_t),
        ("promise", bxb_promise),
        ("between", ct.c_float),
        ("covers_mesh", ct.c_uint32),
        ("axes", bxb_axes),
        ("unpacked_bytes", ct.c_size_t),
    )

class bxb_joint_info(ct.Structure):
    _fields_ = (
        ("name", ct.c_char_p),
        ("parent", ct.c_int32),
        ("stepped", ct.c_uint32),
        ("precision", ct.c_float),
        ("shell_distance", ct.c_float),
    )

class bxb_scalar_info(ct.Structure):
    _fields_ = (
        ("name", ct.c_char_p),
        ("stepped", ct.c_uint32),
        ("precision", ct.c_float),
    )

class bxb_marker(ct.Structure):
    _fields_ = (
        ("time", ct.c_double),
        ("name", ct.c_char_p),
        ("name_length", ct.c_size_t),
    )

class bxb_measure_report(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("within_precision", ct.c_uint32),
        ("joint", ct.c_uint32),
        ("sample", ct.c_uint32),
        ("scalar", ct.c_uint32),
        ("scalar_sample", ct.c_uint32),
        ("max_error", ct.c_double),
        ("max_scalar_error", ct.c_double),
        ("max_ratio", ct.c_double),
    )

class bxb_skeleton(ct.Structure):
    """Opaque."""

class bxb_skin(ct.Structure):
    _fields_ = (
        ("name", ct.c_char_p),
        ("joints", ct.c_void_p),
        ("inverse_binds", ct.c_void_p),
        ("joint_count", ct.c_size_t),
    )

class bxb_skeleton_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("simd", bxb_simd),
        ("rest_pose", ct.c_void_p),
        ("joint_names", ct.c_void_p),
        ("skin_joints", ct.c_void_p),
        ("skin_joint_count", ct.c_size_t),
        ("inverse_binds", ct.c_void_p),
        ("allocator", bxb_allocator),
        ("skins", ct.c_void_p),
        ("skin_count", ct.c_size_t),
        ("scalar_count", ct.c_size_t),
        ("scalar_names", ct.c_void_p),
        ("rest_scalars", ct.c_void_p),
        ("scalar_joints", ct.c_void_p),
        ("axes", bxb_axes),
        ("reserved", ct.c_uint32),
    )

class bxb_skeleton_info(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("simd", bxb_simd),
        ("joint_count", ct.c_size_t),
        ("evaluated_joint_count", ct.c_size_t),
        ("skin_joint_count", ct.c_size_t),
        ("scratch_bytes", ct.c_size_t),
        ("parents", ct.c_void_p),
        ("rest_pose", ct.c_void_p),
        ("evaluated_joints", ct.c_void_p),
        ("skin_joints", ct.c_void_p),
        ("inverse_binds", ct.c_void_p),
        ("skin_count", ct.c_size_t),
        ("scalar_count", ct.c_size_t),
        ("rest_scalars", ct.c_void_p),
        ("scalar_joints", ct.c_void_p),
        ("axes", bxb_axes),
        ("reserved", ct.c_uint32),
    )

class bxb_root_motion(ct.Structure):
    """Opaque."""

bxb_turning = ct.c_uint32

class bxb_root_motion_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("along", ct.c_uint32),
        ("turning", bxb_turning),
        ("repeat", ct.c_uint32),
        ("allocator", bxb_allocator),
        ("face_forward", ct.c_uint32),
        ("reserved", ct.c_uint32),
    )

bxb_layer_mode = ct.c_uint32

bxb_matrix_layout = ct.c_uint32

class bxb_layer(ct.Structure):
    _fields_ = (
        ("clip", ct.c_void_p),
        ("root_motion", ct.c_void_p),
        ("pose", ct.c_void_p),
        ("mask", ct.c_void_p),
        ("time", ct.c_double),
        ("previous_time", ct.c_double),
        ("weight", ct.c_float),
        ("mode", bxb_layer_mode),
        ("rounding", bxb_rounding),
        ("pose_additive", bxb_additive),
        ("pose_count", ct.c_uint32),
        ("mask_count", ct.c_uint32),
    )

class bxb_character(ct.Structure):
    _fields_ = (
        ("layers", ct.c_void_p),
        ("layer_count", ct.c_size_t),
        ("world", ct.c_void_p),
        ("local", ct.c_void_p),
        ("local_capacity", ct.c_size_t),
        ("local_into", ct.c_void_p),
        ("local_into_bytes", ct.c_size_t),
        ("local_into_layout", ct.c_void_p),
        ("object_matrices", ct.c_void_p),
        ("object_matrix_capacity", ct.c_size_t),
        ("object_transforms", ct.c_void_p),
        ("object_transform_capacity", ct.c_size_t),
        ("skinning", ct.c_void_p),
        ("skinning_capacity", ct.c_size_t),
        ("scalars", ct.c_void_p),
        ("scalar_count", ct.c_uint32),
        ("skinning_layout", bxb_matrix_layout),
    )

class bxb_reach_goal(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("joint", ct.c_uint32),
        ("middle", ct.c_int32),
        ("base", ct.c_int32),
        ("pole", ct.c_void_p),
        ("target", ct.c_float * 3),
        ("softness", ct.c_float),
        ("weight", ct.c_float),
        ("reserved", ct.c_uint32),
    )

class bxb_aim_goal(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("joint", ct.c_uint32),
        ("target", ct.c_float * 3),
        ("forward", ct.c_float * 3),
        ("weight", ct.c_float),
    )

class bxb_pack(ct.Structure):
    """Opaque."""

class bxb_pack_info(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("format_version", ct.c_uint32),
        ("joint_count", ct.c_uint32),
        ("meters_per_unit", ct.c_float),
        ("clip_count", ct.c_size_t),
        ("bytes", ct.c_void_p),
        ("byte_count", ct.c_size_t),
    )

class bxb_clip_bounds(ct.Structure):
    """Opaque."""

class bxb_clip_bounds_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("additive_base_pose_count", ct.c_uint32),
        ("additive_base", ct.c_void_p),
        ("allocator", bxb_allocator),
        ("root_motion", ct.c_void_p),
    )

class bxb_animation(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("joint_count", ct.c_uint32),
        ("sample_count", ct.c_uint32),
        ("scalar_count", ct.c_uint32),
        ("sample_rate", ct.c_double),
        ("meters_per_unit", ct.c_double),
        ("name", ct.c_char_p),
        ("joint_names", ct.c_void_p),
        ("parents", ct.c_void_p),
        ("poses", ct.c_void_p),
        ("stepped", ct.c_void_p),
        ("rest_pose", ct.c_void_p),
        ("scalar_names", ct.c_void_p),
        ("scalars", ct.c_void_p),
        ("stepped_scalars", ct.c_void_p),
        ("reserved", ct.c_size_t),
        ("skins", ct.c_void_p),
        ("warnings", ct.c_void_p),
        ("skin_count", ct.c_uint32),
        ("warning_count", ct.c_uint32),
        ("cuts", ct.c_void_p),
        ("scalar_cuts", ct.c_void_p),
        ("mesh_boxes", ct.c_void_p),
        ("sampling_errors", ct.c_void_p),
        ("starting_rate", ct.c_double),
        ("precision", ct.c_float),
        ("object_shell", ct.c_float),
        ("promise", bxb_promise),
        ("between", ct.c_float),
        ("misses_promise", ct.c_uint32),
        ("looping", bxb_looping),
        ("rest_scalars", ct.c_void_p),
        ("scalar_joints", ct.c_void_p),
        ("scalar_spans", ct.c_void_p),
        ("loop_end", ct.c_void_p),
        ("axes", bxb_axes),
        ("reserved_2", ct.c_uint32),
    )

class bxb_import(ct.Structure):
    """Opaque."""

class bxb_import_options(ct.Structure):
    _fields_ = (
        ("size", ct.c_uint32),
        ("allow_outside_buffers", ct.c_uint32),
        ("sample_rate", ct.c_double),
        ("length_scale", ct.c_double),
        ("min_sample_rate", ct.c_double),
        ("trim_start", ct.c_double),
        ("trim_end", ct.c_double),
        ("trim_to_first_key", ct.c_uint32),
        ("looping", bxb_looping),
        ("drop_repeated_end", ct.c_uint32),
        ("skeleton_only", ct.c_uint32),
        ("skeleton", ct.c_void_p),
        ("reserved", ct.c_size_t),
        ("precision", ct.c_double),
        ("between", ct.c_double),
        ("keep_joints", ct.c_void_p),
        ("keep_joint_count", ct.c_size_t),
        ("keep_carrying_joints", ct.c_uint32),
        ("keep_bone_lengths", ct.c_uint32),
    )

# Each function's result, and then its parameters.
FUNCTIONS: dict[str, list[Any]] = {
    "bxb_status_text": [ct.c_char_p, bxb_status],
    "bxb_version": [ct.c_char_p],
    "bxb_version_number": [ct.c_uint32],
    "bxb_simd_best": [bxb_simd],
    "bxb_simd_available": [ct.c_uint32, bxb_simd],
    "bxb_simd_name": [ct.c_char_p, bxb_simd],
    "bxb_id_index": [ct.c_uint32, bxb_id],
    "bxb_tree_options_init": [bxb_status, ct.POINTER(bxb_tree_options), ct.c_size_t],
    "bxb_tree_create": [bxb_status, ct.POINTER(bxb_tree_options), ct.POINTER(ct.POINTER(bxb_tree))],
    "bxb_tree_clone": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.POINTER(bxb_tree))],
    "bxb_tree_copy_from": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_tree)],
    "bxb_tree_destroy": [bxb_status, ct.POINTER(bxb_tree)],
    "bxb_tree_insert": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.c_uint64, ct.POINTER(bxb_id)],
    "bxb_tree_insert_with": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.c_uint64, ct.POINTER(bxb_filter), ct.c_uint32, ct.POINTER(bxb_id)],
    "bxb_tree_insert_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_uint64), ct.POINTER(bxb_filter), ct.POINTER(ct.c_uint8), ct.POINTER(bxb_id)],
    "bxb_tree_insert_batch_with": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_uint64), ct.POINTER(bxb_filter), ct.POINTER(ct.c_uint8), ct.POINTER(ct.c_float), ct.POINTER(ct.c_uint64), ct.POINTER(bxb_id)],
    "bxb_tree_build": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_uint64), ct.POINTER(bxb_filter), ct.POINTER(ct.c_uint8), ct.POINTER(bxb_id)],
    "bxb_tree_remove": [bxb_status, ct.POINTER(bxb_tree), bxb_id],
    "bxb_tree_remove_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t],
    "bxb_tree_set_user_data": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.c_uint64],
    "bxb_tree_set_user_data_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(ct.c_uint64)],
    "bxb_tree_set_filter": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.POINTER(bxb_filter)],
    "bxb_tree_set_filter_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(bxb_filter)],
    "bxb_tree_set_group": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.c_uint64],
    "bxb_tree_set_group_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(ct.c_uint64)],
    "bxb_tree_set_static": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.c_uint32],
    "bxb_tree_set_static_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(ct.c_uint8)],
    "bxb_tree_touch": [bxb_status, ct.POINTER(bxb_tree), bxb_id],
    "bxb_tree_touch_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t],
    "bxb_tree_reserve": [bxb_status, ct.POINTER(bxb_tree), ct.c_size_t],
    "bxb_tree_clear": [bxb_status, ct.POINTER(bxb_tree)],
    "bxb_tree_optimize": [bxb_status, ct.POINTER(bxb_tree)],
    "bxb_tree_shift_origin": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_double)],
    "bxb_tree_move": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.POINTER(bxb_box), ct.POINTER(ct.c_float)],
    "bxb_tree_move_with": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.POINTER(bxb_box), ct.POINTER(ct.c_float), ct.POINTER(ct.c_float), ct.POINTER(ct.c_uint32)],
    "bxb_tree_move_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(bxb_box), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t],
    "bxb_tree_move_batch_with": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(bxb_box), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.POINTER(ct.c_uint8)],
    "bxb_tree_query_box": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.POINTER(bxb_filter), ct.POINTER(bxb_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_query_box_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.POINTER(bxb_filter), bxb_hit_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_query_point": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_float), ct.POINTER(bxb_filter), ct.POINTER(bxb_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_query_point_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_float), ct.POINTER(bxb_filter), bxb_hit_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_query_sphere": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_float), ct.c_float, ct.POINTER(bxb_filter), ct.POINTER(bxb_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_query_sphere_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_float), ct.c_float, ct.POINTER(bxb_filter), bxb_hit_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_query_frustum": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_plane), ct.c_size_t, ct.POINTER(bxb_filter), ct.POINTER(bxb_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_query_frustum_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_plane), ct.c_size_t, ct.POINTER(bxb_filter), bxb_hit_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_query_box_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box), ct.c_size_t, ct.c_size_t, ct.POINTER(bxb_filter), ct.POINTER(bxb_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_query_nearest": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_float), ct.c_float, ct.POINTER(bxb_filter), ct.POINTER(bxb_neighbor), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_cast_ray": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_ray), bxb_cast_mode, ct.POINTER(bxb_filter), ct.POINTER(bxb_cast_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_cast_ray_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_ray), ct.POINTER(bxb_filter), bxb_cast_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_cast_ray_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_ray), ct.c_size_t, ct.c_size_t, bxb_cast_mode, ct.POINTER(bxb_filter), ct.POINTER(bxb_cast_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_cast_box": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_sweep), bxb_cast_mode, ct.POINTER(bxb_filter), ct.POINTER(bxb_cast_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_cast_box_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_sweep), ct.POINTER(bxb_filter), bxb_cast_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_cast_box_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_sweep), ct.c_size_t, ct.c_size_t, bxb_cast_mode, ct.POINTER(bxb_filter), ct.POINTER(bxb_cast_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_search": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_search), ct.POINTER(bxb_cast_hit), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_boxes_from_doubles": [bxb_status, ct.POINTER(bxb_double_box), ct.c_size_t, ct.c_size_t, ct.POINTER(bxb_box)],
    "bxb_sweeps_from_doubles": [bxb_status, ct.POINTER(bxb_double_sweep), ct.c_size_t, ct.c_size_t, ct.POINTER(bxb_sweep)],
    "bxb_tree_find_pairs": [bxb_status, ct.POINTER(bxb_tree), bxb_pair_mode, ct.c_uint32, ct.c_uint32, ct.POINTER(bxb_pair), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_find_pairs_each": [bxb_status, ct.POINTER(bxb_tree), bxb_pair_mode, ct.c_uint32, ct.c_uint32, bxb_pair_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_find_pairs_with": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_tree), bxb_pair_mode, ct.c_uint32, ct.c_uint32, ct.POINTER(bxb_pair), ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(bxb_visits)],
    "bxb_tree_find_pairs_with_each": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_tree), bxb_pair_mode, ct.c_uint32, ct.c_uint32, bxb_pair_callback, ct.c_void_p, ct.POINTER(bxb_visits)],
    "bxb_tree_clear_moved": [bxb_status, ct.POINTER(bxb_tree)],
    "bxb_tree_update_pairs": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_size_t)],
    "bxb_tree_get_began_pairs": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_pair), ct.c_size_t, ct.POINTER(ct.c_size_t)],
    "bxb_tree_get_ended_pairs": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_pair), ct.c_size_t, ct.POINTER(ct.c_size_t)],
    "bxb_tree_get_count": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_size_t)],
    "bxb_tree_get_bounds": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_box)],
    "bxb_tree_get_body": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.POINTER(bxb_body)],
    "bxb_tree_get_body_batch": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_id), ct.c_size_t, ct.POINTER(bxb_body)],
    "bxb_tree_get_group": [bxb_status, ct.POINTER(bxb_tree), bxb_id, ct.POINTER(ct.c_uint64)],
    "bxb_tree_get_bad_row": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_int64)],
    "bxb_tree_get_bodies": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_body), ct.c_size_t, ct.POINTER(ct.c_size_t)],
    "bxb_tree_walk": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_node), ct.c_size_t, ct.POINTER(ct.c_size_t)],
    "bxb_tree_walk_each": [bxb_status, ct.POINTER(bxb_tree), bxb_node_callback, ct.c_void_p],
    "bxb_tree_get_stats": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(bxb_tree_stats)],
    "bxb_tree_validate": [bxb_status, ct.POINTER(bxb_tree)],
    "bxb_tree_get_snapshot_size": [bxb_status, ct.POINTER(bxb_tree), ct.POINTER(ct.c_size_t)],
    "bxb_tree_snapshot": [bxb_status, ct.POINTER(bxb_tree), ct.c_void_p, ct.c_size_t, ct.POINTER(ct.c_size_t)],
    "bxb_tree_load": [bxb_status, ct.c_void_p, ct.c_size_t, ct.POINTER(bxb_tree_options), ct.POINTER(ct.POINTER(bxb_tree))],
    "bxb_tree_load_with": [bxb_status, ct.c_void_p, ct.c_size_t, ct.POINTER(bxb_tree_options), ct.POINTER(ct.POINTER(bxb_tree)), ct.POINTER(bxb_diagnostic)],
    "bxb_tree_restore": [bxb_status, ct.POINTER(bxb_tree), ct.c_void_p, ct.c_size_t],
    "bxb_clip_destroy": [bxb_status, ct.POINTER(bxb_clip)],
    "bxb_raw_clip_init": [bxb_status, ct.POINTER(bxb_raw_clip), ct.c_size_t],
    "bxb_compress_options_init": [bxb_status, ct.POINTER(bxb_compress_options), ct.c_size_t],
    "bxb_clip_compress": [bxb_status, ct.POINTER(bxb_raw_clip), ct.POINTER(bxb_compress_options), ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(bxb_compress_report), ct.POINTER(bxb_diagnostic)],
    "bxb_clip_get_bytes": [bxb_status, ct.POINTER(bxb_clip), ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_size_t)],
    "bxb_open_options_init": [bxb_status, ct.POINTER(bxb_open_options), ct.c_size_t],
    "bxb_clip_open": [bxb_status, ct.c_void_p, ct.c_size_t, ct.POINTER(bxb_open_options), ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(bxb_diagnostic)],
    "bxb_pose_layout_init": [bxb_status, ct.POINTER(bxb_pose_layout), ct.c_size_t],
    "bxb_clip_decode": [bxb_status, ct.POINTER(bxb_clip), ct.c_double, bxb_rounding, ct.POINTER(bxb_transform), ct.c_size_t],
    "bxb_clip_decode_samples": [bxb_status, ct.POINTER(bxb_clip), ct.c_size_t, ct.c_size_t, ct.POINTER(bxb_transform), ct.c_size_t],
    "bxb_clip_decode_joint": [bxb_status, ct.POINTER(bxb_clip), ct.c_double, bxb_rounding, ct.c_size_t, ct.POINTER(bxb_transform)],
    "bxb_clip_decode_into": [bxb_status, ct.POINTER(bxb_clip), ct.c_double, bxb_rounding, ct.POINTER(bxb_pose_layout), ct.c_void_p, ct.c_size_t],
    "bxb_clip_decode_scalars": [bxb_status, ct.POINTER(bxb_clip), ct.c_double, bxb_rounding, ct.POINTER(ct.c_float), ct.c_size_t],
    "bxb_clip_decode_scalar_samples": [bxb_status, ct.POINTER(bxb_clip), ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t],
    "bxb_clip_decode_scalar": [bxb_status, ct.POINTER(bxb_clip), ct.c_double, bxb_rounding, ct.c_size_t, ct.POINTER(ct.c_float)],
    "bxb_clip_get_info": [bxb_status, ct.POINTER(bxb_clip), ct.POINTER(bxb_clip_info)],
    "bxb_clip_get_joint_infos": [bxb_status, ct.POINTER(bxb_clip), ct.POINTER(bxb_joint_info), ct.c_size_t],
    "bxb_clip_get_scalar_infos": [bxb_status, ct.POINTER(bxb_clip), ct.POINTER(bxb_scalar_info), ct.c_size_t],
    "bxb_clip_markers_between": [bxb_status, ct.POINTER(bxb_clip), ct.c_double, ct.c_double, ct.c_uint32, ct.POINTER(bxb_marker), ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_size_t)],
    "bxb_clip_measure_error": [bxb_status, ct.POINTER(bxb_clip), ct.POINTER(bxb_raw_clip), ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(bxb_measure_report), ct.POINTER(bxb_diagnostic)],
    "bxb_pose_blend": [bxb_status, ct.POINTER(bxb_transform), ct.POINTER(bxb_transform), ct.c_size_t, ct.c_float],
    "bxb_pose_apply_additive": [bxb_status, ct.POINTER(bxb_transform), ct.POINTER(bxb_transform), ct.c_size_t, bxb_additive],
    "bxb_pose_make_additive": [bxb_status, ct.POINTER(bxb_transform), ct.POINTER(bxb_transform), ct.c_size_t, bxb_additive],
    "bxb_pose_to_object_matrices": [bxb_status, ct.POINTER(bxb_transform), ct.POINTER(ct.c_int32), ct.c_size_t, ct.POINTER(bxb_matrix)],
    "bxb_pose_to_object_transforms": [bxb_status, ct.POINTER(bxb_transform), ct.POINTER(ct.c_int32), ct.c_size_t],
    "bxb_skeleton_options_init": [bxb_status, ct.POINTER(bxb_skeleton_options), ct.c_size_t],
    "bxb_skeleton_create": [bxb_status, ct.POINTER(ct.c_int32), ct.c_size_t, ct.POINTER(bxb_skeleton_options), ct.POINTER(ct.POINTER(bxb_skeleton)), ct.POINTER(bxb_diagnostic)],
    "bxb_skeleton_create_subset": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(ct.c_uint32), ct.c_size_t, ct.POINTER(ct.POINTER(bxb_skeleton))],
    "bxb_skeleton_create_for_skins": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(ct.c_uint32), ct.c_size_t, ct.POINTER(ct.POINTER(bxb_skeleton))],
    "bxb_skeleton_unpack_clip": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_clip), ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(bxb_diagnostic)],
    "bxb_skeleton_destroy": [bxb_status, ct.POINTER(bxb_skeleton)],
    "bxb_skeleton_get_info": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_skeleton_info)],
    "bxb_skeleton_get_joint_names": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(ct.c_char_p), ct.c_size_t],
    "bxb_skeleton_get_scalar_names": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(ct.c_char_p), ct.c_size_t],
    "bxb_skeleton_get_skin": [bxb_status, ct.POINTER(bxb_skeleton), ct.c_size_t, ct.POINTER(bxb_skin)],
    "bxb_skeleton_find_joint": [bxb_status, ct.POINTER(bxb_skeleton), ct.c_char_p, ct.POINTER(ct.c_uint32)],
    "bxb_skeleton_get_mask": [bxb_status, ct.POINTER(bxb_skeleton), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t],
    "bxb_root_motion_options_init": [bxb_status, ct.POINTER(bxb_root_motion_options), ct.c_size_t],
    "bxb_root_motion_create": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_clip), ct.c_size_t, ct.POINTER(bxb_root_motion_options), ct.POINTER(ct.POINTER(bxb_root_motion)), ct.POINTER(bxb_diagnostic)],
    "bxb_root_motion_destroy": [bxb_status, ct.POINTER(bxb_root_motion)],
    "bxb_root_motion_between": [bxb_status, ct.POINTER(bxb_root_motion), ct.c_double, ct.c_double, ct.POINTER(bxb_transform)],
    "bxb_root_motion_at": [bxb_status, ct.POINTER(bxb_root_motion), ct.c_double, ct.POINTER(bxb_transform)],
    "bxb_skeleton_evaluate": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_character), ct.c_size_t, ct.c_void_p, ct.c_size_t, ct.POINTER(bxb_diagnostic)],
    "bxb_layers_advance": [bxb_status, ct.POINTER(bxb_layer), ct.c_size_t, ct.c_double, ct.POINTER(bxb_diagnostic)],
    "bxb_root_motion_of_layers": [bxb_status, ct.POINTER(bxb_layer), ct.c_size_t, ct.POINTER(bxb_transform), ct.POINTER(bxb_diagnostic)],
    "bxb_reach_goal_init": [bxb_status, ct.POINTER(bxb_reach_goal), ct.c_size_t],
    "bxb_aim_goal_init": [bxb_status, ct.POINTER(bxb_aim_goal), ct.c_size_t],
    "bxb_skeleton_reach": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_reach_goal), ct.POINTER(bxb_transform), ct.POINTER(bxb_matrix), ct.c_size_t, ct.POINTER(bxb_diagnostic)],
    "bxb_skeleton_aim": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_aim_goal), ct.POINTER(bxb_transform), ct.POINTER(bxb_matrix), ct.c_size_t, ct.POINTER(bxb_diagnostic)],
    "bxb_skeleton_update_object": [bxb_status, ct.POINTER(bxb_skeleton), ct.c_size_t, ct.POINTER(bxb_transform), ct.POINTER(bxb_matrix), ct.POINTER(bxb_transform), ct.c_size_t],
    "bxb_skeleton_to_local": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(bxb_transform), ct.c_size_t, ct.POINTER(bxb_diagnostic)],
    "bxb_pack_create": [bxb_status, ct.POINTER(bxb_skeleton), ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(ct.c_char_p), ct.c_size_t, ct.POINTER(ct.POINTER(bxb_pack)), ct.POINTER(bxb_diagnostic)],
    "bxb_pack_open": [bxb_status, ct.c_void_p, ct.c_size_t, ct.POINTER(bxb_open_options), ct.POINTER(ct.POINTER(bxb_pack)), ct.POINTER(bxb_diagnostic)],
    "bxb_pack_destroy": [bxb_status, ct.POINTER(bxb_pack)],
    "bxb_pack_create_skeleton": [bxb_status, ct.POINTER(bxb_pack), ct.POINTER(ct.POINTER(bxb_skeleton))],
    "bxb_pack_open_clip": [bxb_status, ct.POINTER(bxb_pack), ct.c_char_p, ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(bxb_diagnostic)],
    "bxb_pack_open_clip_at": [bxb_status, ct.POINTER(bxb_pack), ct.c_size_t, ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(bxb_diagnostic)],
    "bxb_pack_extract_clip": [bxb_status, ct.POINTER(bxb_pack), ct.c_size_t, ct.POINTER(ct.POINTER(bxb_clip)), ct.POINTER(bxb_diagnostic)],
    "bxb_pack_get_info": [bxb_status, ct.POINTER(bxb_pack), ct.POINTER(bxb_pack_info)],
    "bxb_pack_get_clip_name": [bxb_status, ct.POINTER(bxb_pack), ct.c_size_t, ct.POINTER(ct.c_char_p)],
    "bxb_clip_bounds_options_init": [bxb_status, ct.POINTER(bxb_clip_bounds_options), ct.c_size_t],
    "bxb_clip_bounds_create": [bxb_status, ct.POINTER(bxb_clip), ct.POINTER(ct.c_int32), ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(bxb_clip_bounds_options), ct.POINTER(ct.POINTER(bxb_clip_bounds)), ct.POINTER(bxb_diagnostic)],
    "bxb_clip_bounds_destroy": [bxb_status, ct.POINTER(bxb_clip_bounds)],
    "bxb_clip_bounds_over": [bxb_status, ct.POINTER(bxb_clip_bounds), ct.c_double, ct.c_double, ct.POINTER(bxb_box)],
    "bxb_box_transform": [bxb_status, ct.POINTER(bxb_box), ct.POINTER(bxb_transform), ct.POINTER(bxb_box)],
    "bxb_box_transform_matrix": [bxb_status, ct.POINTER(bxb_box), ct.POINTER(bxb_matrix), ct.POINTER(bxb_box)],
    "bxb_import_options_init": [bxb_status, ct.POINTER(bxb_import_options), ct.c_size_t],
    "bxb_import_file": [bxb_status, ct.c_char_p, ct.POINTER(bxb_import_options), ct.POINTER(ct.POINTER(bxb_import)), ct.POINTER(bxb_diagnostic)],
    "bxb_import_memory": [bxb_status, ct.c_void_p, ct.c_size_t, ct.c_char_p, ct.POINTER(bxb_import_options), ct.POINTER(ct.POINTER(bxb_import)), ct.POINTER(bxb_diagnostic)],
    "bxb_import_destroy": [bxb_status, ct.POINTER(bxb_import)],
    "bxb_import_get_count": [bxb_status, ct.POINTER(bxb_import), ct.POINTER(ct.c_size_t)],
    "bxb_import_get_animation": [bxb_status, ct.POINTER(bxb_import), ct.c_size_t, ct.POINTER(bxb_animation)],
    "bxb_raw_clip_from_animation": [bxb_status, ct.POINTER(bxb_animation), ct.POINTER(bxb_raw_clip), ct.c_size_t],
    "bxb_skeleton_options_from_animation": [bxb_status, ct.POINTER(bxb_animation), ct.POINTER(bxb_skeleton_options), ct.c_size_t],
}
