"""The structs of boxbone.h, under their C names."""

from ctypes import (
    Structure,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)


class bxb_transform(Structure):
    _fields_ = (("rotation", c_float * 4), ("translation", c_float * 3), ("scale", c_float * 3))


class bxb_allocator(Structure):
    _fields_ = (("context", c_void_p), ("allocate", c_void_p), ("deallocate", c_void_p))


class bxb_clip_bounds_options(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("additive_base_pose_count", c_uint32),
        ("additive_base", c_void_p),
        ("allocator", bxb_allocator),
    )


class bxb_diagnostic(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("status", c_int32),
        ("joint", c_int32),
        ("scalar", c_int32),
        ("sample", c_int64),
        ("line", c_int64),
        ("message", c_char * 512),
    )


class bxb_box(Structure):
    _fields_ = (("min", c_float * 3), ("max", c_float * 3))


class bxb_matrix(Structure):
    _fields_ = (("axes", c_float * 3 * 3), ("translation", c_float * 3))


class bxb_compress_options(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("precision", c_float),
        ("shell_distance", c_float),
        ("scalar_precision", c_float),
        ("mode", c_uint32),
        ("fast_decode", c_uint32),
        ("estimate", c_uint32),
        ("scale_composition", c_uint32),
        ("looping", c_uint32),
        ("store_parents", c_uint32),
        ("meters_per_unit", c_float),
        ("simd", c_uint32),
        ("joint_precisions", c_void_p),
        ("joint_shell_distances", c_void_p),
        ("scalar_precisions", c_void_p),
        ("rest_pose", c_void_p),
        ("progress", c_void_p),
        ("progress_context", c_void_p),
        ("allocator", bxb_allocator),
    )


class bxb_raw_clip(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("joint_count", c_uint32),
        ("sample_count", c_uint32),
        ("scalar_count", c_uint32),
        ("sample_rate", c_double),
        ("poses", c_void_p),
        ("parents", c_void_p),
        ("stepped", c_void_p),
        ("scalars", c_void_p),
        ("stepped_scalars", c_void_p),
        ("additive", c_uint32),
        ("additive_base_pose_count", c_uint32),
        ("additive_base", c_void_p),
        ("name", c_char_p),
        ("joint_names", c_void_p),
        ("scalar_names", c_void_p),
    )


class bxb_compress_report(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("joint", c_uint32),
        ("sample", c_uint32),
        ("scalar", c_uint32),
        ("max_error", c_double),
        ("max_scalar_error", c_double),
        ("max_ratio", c_double),
        ("starting_ratio", c_double),
        ("evaluations", c_uint64),
        ("raw_bytes", c_uint64),
        ("bytes", c_uint64),
    )


class bxb_pose_layout(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("stride", c_uint32),
        ("rotation_offset", c_uint32),
        ("translation_offset", c_uint32),
        ("scale_offset", c_uint32),
        ("w_first", c_uint32),
        ("slots", c_void_p),
        ("slot_count", c_size_t),
    )


class bxb_clip_info(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("format_version", c_uint32),
        ("joint_count", c_uint32),
        ("scalar_count", c_uint32),
        ("sample_count", c_uint32),
        ("looping", c_uint32),
        ("sample_rate", c_double),
        ("duration", c_double),
        ("scale_composition", c_uint32),
        ("additive", c_uint32),
        ("precision", c_float),
        ("shell_distance", c_float),
        ("meters_per_unit", c_float),
        ("simd", c_uint32),
        ("needs_rest_pose", c_uint32),
        ("has_parents", c_uint32),
        ("has_joint_names", c_uint32),
        ("has_scalar_names", c_uint32),
        ("knot_spacing", c_uint32),
        ("default_tracks", c_uint32),
        ("constant_tracks", c_uint32),
        ("moving_tracks", c_uint32),
        ("raw_tracks", c_uint32),
        ("header_bytes", c_uint32),
        ("constant_bytes", c_uint32),
        ("track_setup_bytes", c_uint32),
        ("knot_bytes", c_uint32),
        ("segment_table_bytes", c_uint32),
        ("residual_bytes", c_uint32),
        ("raw_track_bytes", c_uint32),
        ("scalar_bytes", c_uint32),
        ("metadata_bytes", c_uint32),
        ("name", c_char_p),
    )


class bxb_joint_info(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("parent", c_int32),
        ("stepped", c_uint32),
        ("precision", c_float),
        ("shell_distance", c_float),
    )


class bxb_scalar_info(Structure):
    _fields_ = (("name", c_char_p), ("stepped", c_uint32), ("precision", c_float))


class bxb_measure_report(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("within_precision", c_uint32),
        ("joint", c_uint32),
        ("sample", c_uint32),
        ("scalar", c_uint32),
        ("scalar_sample", c_uint32),
        ("max_error", c_double),
        ("max_scalar_error", c_double),
        ("max_ratio", c_double),
    )


class bxb_open_options(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("copy", c_uint32),
        ("skip_checksum", c_uint32),
        ("looping", c_uint32),
        ("simd", c_uint32),
        ("rest_pose_joint_count", c_uint32),
        ("rest_pose", c_void_p),
        ("allocator", bxb_allocator),
    )


class bxb_animation(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("joint_count", c_uint32),
        ("sample_count", c_uint32),
        ("scalar_count", c_uint32),
        ("sample_rate", c_double),
        ("meters_per_unit", c_double),
        ("name", c_char_p),
        ("joint_names", c_void_p),
        ("parents", c_void_p),
        ("poses", c_void_p),
        ("stepped", c_void_p),
        ("rest_pose", c_void_p),
        ("scalar_names", c_void_p),
        ("scalars", c_void_p),
        ("stepped_scalars", c_void_p),
    )


class bxb_import_options(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("allow_outside_buffers", c_uint32),
        ("sample_rate", c_double),
        ("length_scale", c_double),
    )


class bxb_tree_options(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("layout", c_uint32),
        ("simd", c_uint32),
        ("margin", c_float),
        ("allocator", bxb_allocator),
    )


class bxb_filter(Structure):
    _fields_ = (("category", c_uint64), ("mask", c_uint64))


class bxb_hit(Structure):
    _fields_ = (("id", c_uint64), ("user_data", c_uint64))


class bxb_visits(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("reserved", c_uint32),
        ("nodes", c_uint64),
        ("leaves", c_uint64),
    )


class bxb_plane(Structure):
    _fields_ = (("normal", c_float * 3), ("offset", c_float))


class bxb_neighbor(Structure):
    _fields_ = (
        ("id", c_uint64),
        ("user_data", c_uint64),
        ("distance", c_float),
        ("reserved", c_uint32),
    )


class bxb_ray(Structure):
    _fields_ = (("origin", c_float * 3), ("direction", c_float * 3), ("max_t", c_float))


class bxb_cast_hit(Structure):
    _fields_ = (("id", c_uint64), ("user_data", c_uint64), ("t", c_float), ("reserved", c_uint32))


class bxb_sweep(Structure):
    _fields_ = (("bounds", bxb_box), ("direction", c_float * 3), ("max_t", c_float))


class bxb_pair(Structure):
    _fields_ = (("ids", c_uint64 * 2), ("user_data", c_uint64 * 2))


class bxb_body(Structure):
    _fields_ = (
        ("id", c_uint64),
        ("user_data", c_uint64),
        ("filter", bxb_filter),
        ("bounds", bxb_box),
        ("is_static", c_uint32),
        ("moved", c_uint32),
    )


class bxb_node(Structure):
    _fields_ = (
        ("id", c_uint64),
        ("user_data", c_uint64),
        ("bounds", bxb_box),
        ("depth", c_uint32),
        ("child_count", c_uint32),
    )


class bxb_tree_stats(Structure):
    _fields_ = (
        ("size", c_uint32),
        ("layout", c_uint32),
        ("simd", c_uint32),
        ("margin", c_float),
        ("bodies", c_uint64),
        ("moved", c_uint64),
        ("nodes", c_uint64),
        ("height", c_uint64),
        ("kept_pairs", c_uint64),
        ("bytes", c_uint64),
        ("pair_bytes", c_uint64),
        ("internal_area", c_double),
    )
