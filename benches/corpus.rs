//! Prints the corpus table: sizes beside ACL's, errors, and what each estimate costs.

#[path = "../tests/clip/corpus.rs"]
mod corpus;

use boxbone::clip::{self, Effort, Estimate, Mode, Options};
use corpus::{Entry, SETS};
use std::time::Instant;

type Setting = for<'a> fn(&mut Options<'a>, &'a Entry);

const SETTINGS: [(&str, Setting); 8] = [
    ("default", |_, _| {}),
    ("high effort", |options, _| options.effort = Effort::High),
    ("smallest", |options, _| options.mode = Mode::Smallest),
    ("smallest, high effort", |options, _| {
        (options.mode, options.effort) = (Mode::Smallest, Effort::High)
    }),
    ("fast decode", |options, _| options.fast_decode = true),
    ("rest pose stripped", |options, entry| {
        options.rest_pose = Some(&entry.rest_pose)
    }),
    ("furthest descendant", |options, _| {
        options.estimate = Estimate::FurthestDescendant
    }),
    ("own shell", |options, _| {
        options.estimate = Estimate::OwnShell
    }),
];

fn main() {
    let Some(entries) = corpus::load() else {
        return;
    };
    println!(
        "| set | setting | bytes | ÷ ACL | worst clip ÷ ACL | error ÷ precision | median start | evaluations | seconds |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for set in SETS {
        let entries: Vec<&Entry> = entries.iter().filter(|entry| entry.set == set).collect();
        for (name, setting) in SETTINGS {
            println!("| {set} | {name} | {} |", measure(&entries, setting));
        }
    }
}

fn measure(entries: &[&Entry], setting: Setting) -> String {
    let start = Instant::now();
    let reports: Vec<_> = entries
        .iter()
        .map(|entry| {
            let mut options = corpus::options(0.01);
            setting(&mut options, entry);
            clip::compress(&entry.raw(), &options)
                .unwrap_or_else(|error| panic!("{}: {error}", entry.name))
                .report
        })
        .collect();
    let seconds = start.elapsed().as_secs_f64();

    let bytes: usize = reports.iter().map(|report| report.bytes).sum();
    let ratio = bytes as f64 / entries.iter().map(|entry| entry.acl_bytes).sum::<usize>() as f64;
    let ratios = reports
        .iter()
        .zip(entries)
        .map(|(report, entry)| report.bytes as f64 / entry.acl_bytes as f64);
    let worst = ratios.fold(0.0, f64::max);
    let error = reports
        .iter()
        .map(|report| report.error.max_ratio)
        .fold(0.0, f64::max);
    let mut starts: Vec<f64> = reports.iter().map(|report| report.starting_ratio).collect();
    starts.sort_by(f64::total_cmp);
    let joint_segments: usize = entries
        .iter()
        .map(|entry| entry.parents.len() * entry.samples().div_ceil(16))
        .sum();
    let evaluations =
        reports.iter().map(|report| report.evaluations).sum::<u64>() as f64 / joint_segments as f64;
    format!(
        "{bytes} | {ratio:.3} | {worst:.2} | {error:.4} | {:.2} | {evaluations:.1} | {seconds:.2}",
        starts[starts.len() / 2]
    )
}
