//! Real files, from the folder that `BOXBONE_CORPUS` names.

use boxbone::Error;
use boxbone::import::{Options, load};
use std::{collections::BTreeMap, env, fs, path::Path, path::PathBuf};

fn corpus() -> PathBuf {
    env::var_os("BOXBONE_CORPUS")
        .expect("BOXBONE_CORPUS is not set")
        .into()
}

fn gltf_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| {
        if path.is_dir() {
            gltf_files(&path)
        } else {
            vec![path]
        }
    });
    found
        .filter(|path| {
            path.extension()
                .is_some_and(|end| end == "gltf" || end == "glb")
        })
        .collect()
}

/// The table was made with another reader.
#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn clips_have_the_joints_and_samples_that_the_corpus_lists() {
    let corpus = corpus();
    let table = fs::read_to_string(corpus.join("acl-2.1.0.tsv")).unwrap();
    let mut files = BTreeMap::new();
    for row in table.lines().skip(1) {
        let [set, source, clip, joints, samples, ..] = row.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("a short row: {row}");
        };
        let shapes = files.entry((set, source)).or_insert_with(|| {
            let mut options = Options::default();
            options.sample_rate = (set != "mocap120").then_some(30.0);
            options.between = Some(f64::INFINITY);
            let animations = load(corpus.join(source), &options).unwrap();
            Vec::from_iter(
                animations
                    .into_iter()
                    .map(|a| (a.joint_count(), a.sample_count, a.name)),
            )
        });
        let name = if clip.starts_with('#') { "" } else { clip };
        let expected = (
            joints.parse().unwrap(),
            samples.parse().unwrap(),
            name.to_owned(),
        );
        assert!(shapes.contains(&expected), "{row}");
    }
    assert!(!files.is_empty());
}

#[test]
#[ignore = "needs BOXBONE_CORPUS"]
fn every_conformance_file_imports_or_has_no_animation() {
    let corpus = corpus();
    let files = gltf_files(&corpus.join("conformance"));
    assert!(!files.is_empty());
    for path in files {
        let bytes = fs::read(&path).unwrap();
        let is_animated = String::from_utf8_lossy(&bytes).contains("\"animations\"");
        let failure = load(&path, &Options::default()).err();
        let expected = (!is_animated).then_some(Error::NoAnimation);
        assert_eq!(
            failure.as_ref().map(|error| error.kind()),
            expected,
            "{failure:?}"
        );
    }
}
