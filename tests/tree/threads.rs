//! Many threads on one tree.

use crate::{
    determinism::digest_of_searches,
    scene::{Random, build, every_tree, pairs, sorted},
};
use boxbone::tree::{Aabb, PairSearch};
use std::thread;

#[test]
fn threads_get_the_answers_that_one_thread_does() {
    const THREADS: u32 = 8;
    let mut random = Random(11);
    let boxes: Vec<Aabb> = (0..1000).map(|_| random.unit_box(12.0)).collect();
    for mut tree in every_tree(0.0) {
        build(&mut tree, &boxes);
        let tree = &tree;
        let work = |part| {
            (
                digest_of_searches(tree, 0),
                pairs(tree, PairSearch::ALL.part(part, THREADS)),
            )
        };
        let (digests, shares): (Vec<_>, Vec<_>) = thread::scope(|scope| {
            let running: Vec<_> = (0..THREADS)
                .map(|part| scope.spawn(move || work(part)))
                .collect();
            running
                .into_iter()
                .map(|thread| thread.join().unwrap())
                .unzip()
        });
        assert_eq!(digests, [digest_of_searches(tree, 0); THREADS as usize]);
        assert_eq!(
            sorted(shares.concat()),
            sorted(pairs(tree, PairSearch::ALL))
        );
    }
}
