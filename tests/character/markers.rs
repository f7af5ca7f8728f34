//! Storing markers, and meeting each once in each loop.

use crate::oracle::open;
use crate::rigs::{Random, at, seeds};
use boxbone::Error;
use boxbone::clip::{
    self, Clip, ClipError, Looping, Marker, OpenOptions, Options, Pack, RawClip, Skeleton,
};

/// One joint that goes along z, for so many thirtieths of a second.
pub fn try_marked(
    steps: usize,
    looping: Looping,
    markers: &[(&str, f64)],
) -> Result<Clip<'static>, ClipError> {
    let samples = steps + usize::from(looping == Looping::Clamp);
    let poses = Vec::from_iter((0..samples).map(|sample| at([0.0, 0.0, sample as f32 / 30.0])));
    let markers = Vec::from_iter(markers.iter().map(|&(name, time)| Marker { name, time }));
    let (mut raw, mut options) = (
        RawClip::new(&poses, &[-1], samples, 30.0),
        Options::default(),
    );
    (raw.markers, options.looping) = (&markers, looping);
    Ok(open(&clip::compress(&raw, &options)?.bytes, &options))
}

pub fn marked(steps: usize, looping: Looping, markers: &[(&str, f64)]) -> Clip<'static> {
    try_marked(steps, looping, markers).unwrap()
}

fn met<'a>(clip: &'a Clip, start: f64, end: f64, repeat: bool) -> Vec<(&'a str, f64)> {
    let markers = clip.markers_between(start, end, repeat).unwrap();
    Vec::from_iter(markers.map(|marker| (marker.name, marker.time)))
}

#[test]
fn markers_come_in_the_order_met_with_the_time_at_which_they_are() {
    let clip = marked(30, Looping::Wrap, &[("b", 0.75), ("a", 0.0), ("b", 0.25)]);
    assert_eq!(
        met(&clip, 0.0, 1.0, false),
        [("a", 0.0), ("b", 0.25), ("b", 0.75)]
    );
    assert_eq!(
        met(&clip, 2.5, 3.3, false),
        [("b", 2.75), ("a", 3.0), ("b", 3.25)]
    );
    assert_eq!(
        met(&clip, 0.25, -0.75, false),
        [("b", 0.25), ("a", 0.0), ("b", -0.25)]
    );
    assert_eq!(met(&clip, 0.25, 0.25, false), []);
    assert!(clip.markers().map(|marker| marker.name).eq(["a", "b", "b"]));
    assert_eq!(met(&marked(30, Looping::Wrap, &[]), -5.0, 5.0, false), []);
}

#[test]
fn a_clamped_clip_meets_the_markers_at_both_its_ends_once() {
    let clip = marked(30, Looping::Clamp, &[("start", 0.0), ("end", 1.00001)]);
    for times in [
        &[0.0, 1.0, 1.0, 2.0][..],
        &[-1.0, 0.0, 0.5, 3.0, 4.0],
        &[0.0, 9.0],
    ] {
        let forward = times
            .windows(2)
            .flat_map(|it| met(&clip, it[0], it[1], false));
        assert!(forward.eq([("start", 0.0), ("end", 1.0)]));
        let backward = times
            .windows(2)
            .rev()
            .flat_map(|it| met(&clip, it[1], it[0], false));
        assert!(backward.eq([("end", 1.0), ("start", 0.0)]));
    }
    let pose = marked(0, Looping::Clamp, &[("only", 0.0)]);
    assert_eq!(met(&pose, 0.0, 0.1, true), [("only", 0.0)]);
}

#[test]
fn each_marker_is_met_once_in_each_loop_however_time_is_cut() {
    for seed in seeds(400) {
        let random = &mut Random(seed);
        let (steps, looping) = (
            1 + random.below(50),
            random.pick(&[Looping::Wrap, Looping::Clamp]),
        );
        let duration = steps as f64 / 30.0;
        let names = &["a", "b", "c", "d", "e"][..1 + random.below(5)];
        let mut time = || {
            let choices = [
                0.0,
                duration,
                random.below(steps) as f64 / 30.0,
                random.unit() * duration,
            ];
            random.pick(&choices)
        };
        let markers = Vec::from_iter(names.iter().map(|&name| (name, time())));
        let clip = marked(steps, looping, &markers);

        // Steps end anywhere, on markers and on seams, and a last place to either side of those.
        let (first, loops) = (random.pick(&[0.0, -3.0, 1e6, -1e9]), 1 + random.below(6));
        let [start, end] = [0, loops].map(|at| (first + at as f64 + 0.01371) * duration);
        let mut cuts = Vec::from_iter((0..random.below(60)).map(|_| {
            let within = [random.pick(&markers).1, 0.0, random.unit() * duration];
            let cut = (first + random.below(loops + 1) as f64) * duration + random.pick(&within);
            random
                .pick(&[cut, cut, cut.next_up(), cut.next_down()])
                .clamp(start, end)
        }));
        cuts.extend([start, end]);
        cuts.sort_by(f64::total_cmp);
        for _direction in 0..2 {
            let steps = cuts
                .windows(2)
                .flat_map(|it| met(&clip, it[0], it[1], true));
            let found = Vec::from_iter(steps);
            assert_eq!(found, met(&clip, cuts[0], cuts[cuts.len() - 1], true));
            for name in names {
                assert_eq!(
                    found.iter().filter(|it| it.0 == *name).count(),
                    loops,
                    "{name}"
                );
            }
            cuts.reverse();
        }
    }
}

#[test]
fn a_pack_and_another_way_of_looping_keep_the_markers() {
    let clip = marked(30, Looping::Wrap, &[("größe", 0.5), ("late", 0.99)]);
    let skeleton = Skeleton::new(&[-1], &Default::default()).unwrap();
    let pack = Pack::new(&skeleton, &[("walk", &clip)]).unwrap();
    assert!(pack.clip_at(0).unwrap().markers().eq(clip.markers()));
    let mut options = OpenOptions::default();
    options.looping = Some(Looping::Clamp);
    let clamped = Clip::open(clip.bytes(), &options).unwrap();
    assert_eq!(
        met(&clamped, 0.0, 29.0 / 30.0, false),
        [("größe", 0.5), ("late", 29.0 / 30.0)]
    );
}

#[test]
fn bad_markers_and_times_are_refused() {
    let many = vec![("a", 0.0); clip::MAX_MARKERS + 1];
    for (markers, kind) in [
        (&[("a", f64::NAN)][..], Error::NotFinite),
        (&[("a", -0.1)], Error::OutOfRange),
        (&[("a", 1.01)], Error::OutOfRange),
        (&[("a\0", 0.0)], Error::InvalidArgument),
        (&many, Error::LimitExceeded),
    ] {
        assert_eq!(
            try_marked(30, Looping::Wrap, markers).unwrap_err().kind,
            kind
        );
    }
    let clip = marked(30, Looping::Wrap, &many[1..]);
    for (end, kind) in [
        (f64::NAN, Error::NotFinite),
        (1e300, Error::OutOfRange),
        (-1e14, Error::LimitExceeded),
        (17.0, Error::LimitExceeded),
    ] {
        assert_eq!(
            clip.markers_between(0.0, end, false).err().unwrap().kind,
            kind
        );
    }
}

#[test]
fn damaged_markers_are_refused_or_harmless() {
    let clip = marked(
        3,
        Looping::Wrap,
        &[("left", 0.02), ("right", 0.07), ("left", 0.09)],
    );
    let (mut options, mut refused) = (OpenOptions::default(), 0);
    options.skip_checksum = true;
    for (at, bit) in (clip.bytes().len() - 70..clip.bytes().len())
        .flat_map(|at| (0..8).map(move |bit| (at, bit)))
    {
        let mut bytes = clip.bytes().to_vec();
        bytes[at] ^= 1 << bit;
        let Ok(damaged) = Clip::open(&bytes, &options) else {
            refused += 1;
            continue;
        };
        assert_eq!(
            met(&damaged, 0.005, 0.105, false).len(),
            damaged.markers().len()
        );
        let mut layers = [
            clip::Layer::new(&clip, 0.0),
            clip::Layer::new(&damaged, 0.0),
        ];
        clip::advance(&mut layers, 0.3).unwrap();
    }
    assert!(refused > 100);
}
