//! A glTF skin's joint order and inverse bind matrices.

use crate::support::*;
use boxbone::clip::pose::Matrix;
use glam::{Mat4, Vec3};
use serde_json::json;

/// The skin lists the child before its parent.
fn skinned() -> Gltf {
    let mut file = Gltf::new(json!([{"children": [1]}, {}])).slide(0, &[0.0]);
    let binds = [
        Mat4::from_translation(Vec3::NEG_Y),
        Mat4::from_scale(Vec3::splat(2.0)),
    ];
    let binds = file.floats(
        binds.map(|bind| bind.to_cols_array()).as_flattened(),
        "MAT4",
        16,
    );
    let skins =
        json!([{"name": "body", "joints": [1, 0], "inverseBindMatrices": binds}, {"joints": [1]}]);
    file.with("/skins", skins)
}

#[test]
fn each_skin_has_its_own_order_and_matrices_in_the_results_unit() {
    let animation = only(read_with(skinned().text(), |it| it.length_scale = 100.0));
    let [body, bare] = &animation.skins[..] else {
        panic!("{:?}", animation.skins);
    };
    assert_eq!((&*body.name, &body.joints[..]), ("body", &[1, 0][..]));
    assert_eq!(body.inverse_binds[0].translation, [0.0, -100.0, 0.0]);
    assert_eq!(body.inverse_binds[1].axes[2], [0.0, 0.0, 2.0]);
    assert_eq!(bare.inverse_binds, [Matrix::IDENTITY]);
}

#[test]
fn faulty_matrices_cost_only_a_warning() {
    for (pointer, value, warning) in [
        (
            "/accessors/2/count",
            json!(1),
            "skin 0: it has 2 joints, but 1 matrices",
        ),
        (
            "/skins/0/inverseBindMatrices",
            json!("x"),
            "is not an index",
        ),
    ] {
        let animation = only(read(skinned().with(pointer, value).text()));
        assert_eq!(animation.skins[0].joints, [1, 0]);
        assert_eq!(animation.skins[0].inverse_binds, []);
        assert_warns(&animation, &[warning]);
    }
}

#[test]
fn a_model_without_animation_gives_its_skeleton_when_asked() {
    let model = skinned().with("/animations", json!([])).text();
    let skeleton = only(read_with(model, |it| it.skeleton_only = true));
    assert_eq!(
        (skeleton.sample_count, &skeleton.poses),
        (1, &skeleton.rest_pose)
    );
    assert_eq!(skeleton.skins, only(read(skinned().text())).skins);
}
