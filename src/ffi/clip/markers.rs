//! Markers: named times in a clip.

use super::bxb_clip;
use super::handle::read;
use crate::Error;
use crate::ffi::c_types::c_char;
use crate::ffi::{bxb_status, pointers};

/// A marker that playing a clip has met.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_marker {
    /// When it is met, with the loops before it counted in.
    pub time: f64,
    /// It lives as long as the clip.
    pub name: *const c_char,
    /// The length of `name` in bytes, without its NUL.
    pub name_length: usize,
}

/// The markers that are met from `start` to `end`, in that order: through any number of loops, and
/// backward too. A marker at `start` is met, and one at `end` is left for the next step, unless the
/// clip stops there. So steps that follow on from each other meet each marker once in each loop,
/// and one from 0 to the duration lists them all. `repeat` is a flag that loops a clamped clip, as
/// in `bxb_root_motion_options`. More than 1,048,576 is `BXB_ERROR_LIMIT_EXCEEDED`. This does not
/// allocate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bxb_clip_markers_between(
    clip: *const bxb_clip,
    start: f64,
    end: f64,
    repeat: u32,
    markers: *mut bxb_marker,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> bxb_status {
    // SAFETY: the conventions. Each element that is written is aligned, and within the capacity.
    unsafe {
        read(clip, |clip| {
            let stride = pointers::check_strided(markers, capacity, stride)?;
            let count = pointers::output(count)?;
            let met = clip.markers_between(start, end, pointers::flag(repeat)?);
            let met = met.map_err(|error| error.kind)?;
            if *count.write(met.len()) > capacity {
                return Err(Error::BufferTooSmall);
            }
            for (index, marker) in met.enumerate() {
                markers.byte_add(index * stride).write(bxb_marker {
                    time: marker.time,
                    // A NUL follows it.
                    name: marker.name.as_ptr().cast(),
                    name_length: marker.name.len(),
                });
            }
            Ok(())
        })
    }
}
