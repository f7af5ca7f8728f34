//! Very wide and very long clips keep the bound in bounded memory.

use crate::oracle::compress_checked;
use crate::rigs::{Random, Rig, Shape, Style};
use boxbone::Allocator;
use boxbone::clip::{self, Effort, Mode, Options};
use libc::c_void;
use std::alloc::{Layout, alloc, dealloc};
use std::cell::Cell;

thread_local! {
    /// The bytes in use, and the most that have been.
    static USE: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

unsafe extern "C" fn allocate(_: *mut c_void, size: usize, alignment: usize) -> *mut c_void {
    let (live, peak) = USE.get();
    USE.set((live + size, peak.max(live + size)));
    // SAFETY: the library never asks for zero bytes.
    unsafe { alloc(Layout::from_size_align(size, alignment).unwrap()).cast() }
}

unsafe extern "C" fn deallocate(_: *mut c_void, block: *mut c_void, size: usize, alignment: usize) {
    USE.set((USE.get().0 - size, USE.get().1));
    // SAFETY: the library passes back what it allocated with.
    unsafe {
        dealloc(
            block.cast(),
            Layout::from_size_align(size, alignment).unwrap(),
        )
    }
}

fn assert_peak_is_within_four_raw_clips(shape: Shape, mode: Mode) {
    assert_peak_is_within(4, shape, mode, Effort::Normal);
}

fn assert_peak_is_within(raw_clips: usize, shape: Shape, mode: Mode, effort: Effort) {
    let rig = Rig::new(&mut Random(1), shape);
    let mut options = Options::default();
    (options.mode, options.effort) = (mode, effort);
    // SAFETY: the two functions wrap the global allocator.
    options.allocator = unsafe { Allocator::new(std::ptr::null_mut(), allocate, deallocate) };
    USE.set((0, 0));
    let report = clip::compress(&rig.raw(), &options).unwrap().report;
    let (live, peak) = USE.get();
    println!(
        "{mode:?}, {effort:?}: peak {:.2}× the raw clip, compressed {:.3}×",
        peak as f64 / report.raw_bytes as f64,
        report.bytes as f64 / report.raw_bytes as f64
    );
    assert!(live == 0 && peak <= raw_clips * report.raw_bytes);
}

#[test]
fn a_thousand_joints_compress_within_four_times_their_size() {
    for mode in [Mode::BlendSafe, Mode::Smallest] {
        assert_peak_is_within_four_raw_clips(
            Shape {
                styles: &[Style::Sway],
                ..Shape::character(1000, 100)
            },
            mode,
        );
    }
}

#[test]
fn two_hundred_thousand_samples_compress_within_four_times_their_size() {
    assert_peak_is_within_four_raw_clips(
        Shape {
            styles: &[Style::Sway],
            ..Shape::character(1, 200_000)
        },
        Mode::BlendSafe,
    );
}

/// It also holds the decoded poses, to blend them.
#[test]
fn the_high_effort_compresses_within_five_times_the_size() {
    for (joints, samples) in [(1000, 100), (1, 50_000)] {
        let shape = Shape {
            styles: &[Style::Sway],
            ..Shape::character(joints, samples)
        };
        assert_peak_is_within(5, shape, Mode::BlendSafe, Effort::High);
    }
}

#[test]
fn a_chain_of_a_thousand_joints_keeps_the_bound() {
    let rig = Rig::new(
        &mut Random(2),
        Shape {
            chain: 1.0,
            ..Shape::character(1000, 20)
        },
    );
    compress_checked(&rig.raw(), &Options::default());
}

#[test]
fn the_most_joints_compress_and_decode() {
    let rig = Rig::new(
        &mut Random(3),
        Shape {
            chain: 0.0,
            ..Shape::character(clip::MAX_JOINTS, 2)
        },
    );
    compress_checked(&rig.raw(), &Options::default());
}
