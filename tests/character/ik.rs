//! Inverse kinematics, checked by composing its results in `f64`.

use crate::blending::apart;
use crate::oracle::{Exact, bits, exact, object_space};
use crate::rigs::{Random, at, seeds, turn};
use boxbone::clip::pose::{self, Matrix};
use boxbone::clip::{AimGoal, ReachGoal, ScaleComposition, Skeleton, SkeletonOptions};
use boxbone::{Error, Transform};
use glam::{DAffine3, DVec3};

/// A chain in metres: a few joints, a base, twist joints, a middle, twist joints, an end and a tip.
struct Limb {
    skeleton: Skeleton,
    pose: Vec<Transform>,
    joints: [usize; 3],
}

impl Limb {
    fn random(random: &mut Random) -> Self {
        let base = random.below(4);
        let middle = base + 1 + random.below(3);
        let end = middle + 1 + random.below(3);
        let (is_straight, is_even) = (random.chance(0.2), random.chance(0.2));
        let mut pose = Vec::from_iter((0..end + 2).map(|joint| {
            let scale = [(); 3].map(|()| random.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, -1.0]) as f32);
            let (size, offset) = (random.pick(&[1.0, 1.0, 0.8, 1.3]), random.vector() * 0.25);
            match is_straight && joint > base {
                true => Transform::new(
                    turn([1.0, 0.0, 0.0], 90.0 * random.signed()),
                    [0.2, 0.0, 0.0],
                    [1.0; 3],
                ),
                false => Transform::new(
                    turn(random.vector().into(), 180.0 * random.signed()),
                    offset.as_vec3(),
                    scale.map(|it| it * size),
                ),
            }
        }));
        if is_even && end == base + 2 {
            (pose[end].translation, pose[middle].scale) = (pose[middle].translation, [1.0; 3]);
        }
        Self::new(pose, [base, middle, end])
    }

    fn new(pose: Vec<Transform>, joints: [usize; 3]) -> Self {
        let parents = Vec::from_iter(-1..pose.len() as i32 - 1);
        let skeleton = Skeleton::new(&parents, &SkeletonOptions::default()).unwrap();
        Self {
            skeleton,
            pose,
            joints,
        }
    }

    /// Two bones of 0.4 m that hang down, with the knee so many degrees forward.
    fn leg(degrees: f64) -> Self {
        let knee = Transform::new(turn([1.0, 0.0, 0.0], degrees), [0.0, -0.4, 0.0], [1.0; 3]);
        Self::new(vec![at([0.0; 3]), knee, at([0.0, -0.4, 0.0])], [0, 1, 2])
    }

    fn object(&self, pose: &[Transform]) -> Vec<DAffine3> {
        object_space(
            &exact(pose),
            self.skeleton.parents(),
            ScaleComposition::Matrix,
        )
    }

    fn points(&self, pose: &[Transform]) -> [DVec3; 3] {
        let object = self.object(pose);
        self.joints.map(|joint| object[joint].translation)
    }

    fn lengths(&self, pose: &[Transform]) -> [f64; 2] {
        let [base, middle, end] = self.points(pose);
        [base.distance(middle), middle.distance(end)]
    }

    fn goal(&self, target: DVec3, pole: Option<DVec3>) -> ReachGoal {
        let mut goal = ReachGoal::new(self.joints[2], target.as_vec3().into());
        (goal.base, goal.middle) = (Some(self.joints[0]), Some(self.joints[1]));
        goal.pole = pole.map(|pole| pole.as_vec3().into());
        goal
    }

    fn solve(&self, goal: &ReachGoal) -> Vec<Transform> {
        let mut pose = self.pose.clone();
        self.skeleton.reach(&mut pose, None, goal).unwrap();
        pose
    }
}

fn direction(random: &mut Random) -> DVec3 {
    random.vector().normalize()
}

#[test]
fn a_limb_comes_as_near_as_it_can_keeps_its_bones_and_points_at_the_pole() {
    for seed in seeds(4000) {
        let random = &mut Random(seed);
        let limb = Limb::random(random);
        let ([base, _, end], [a, b]) = (limb.points(&limb.pose), limb.lengths(&limb.pose));
        let (least, most, own) = ((a - b).abs(), a + b, (end - base).normalize());
        let choices = [
            direction(random),
            direction(random),
            direction(random),
            own,
            -own,
        ];
        let line = random.pick(&choices);
        let inside = least + (most - least) * random.unit();
        let distance = random.pick(&[
            inside,
            inside,
            inside,
            least,
            most,
            most - 1e-6,
            least * 0.5,
            most * 1.5,
            1e6,
        ]);
        let pole = random.chance(0.5).then(|| base + direction(random) * 2.0);
        let goal = limb.goal(base + line * distance, pole);
        let mut matrices = vec![Matrix::default(); limb.pose.len()];
        pose::to_object_matrices(&limb.pose, limb.skeleton.parents(), &mut matrices).unwrap();
        for object in [None, Some(&matrices[..])] {
            let mut pose = limb.pose.clone();
            limb.skeleton.reach(&mut pose, object, &goal).unwrap();
            let [_, middle, end] = limb.points(&pose);
            let miss = end.distance(base + line * distance.clamp(least, most));
            assert!(
                miss < 1e-5 || (distance < 0.01 && (end.distance(base) - least).abs() < 1e-5),
                "{miss}"
            );
            let lengths = limb.lengths(&pose);
            assert!((lengths[0] - a).abs() < 1e-6 && (lengths[1] - b).abs() < 1e-6);
            for (joint, (mut found, before)) in pose.iter().copied().zip(&limb.pose).enumerate() {
                if limb.joints[..2].contains(&joint) {
                    found.rotation = before.rotation;
                }
                assert_eq!(bits(&[found]), bits(&[*before]));
            }
            let out = (middle - base).reject_from(line);
            if let Some(pole) = pole.filter(|_| out.length() > 0.01 && distance > 0.01) {
                assert!(out.angle_between((pole - base).reject_from(line)) < 1e-3);
            }
        }
    }
}

#[test]
fn any_unit_of_length_and_any_far_target_will_do() {
    for (unit, far) in [(1e-20, 1.0), (1e20, 1.0), (1.0, 1e38), (1e-10, 1e38)] {
        let mut limb = Limb::leg(50.0);
        for joint in &mut limb.pose {
            joint.translation = joint.translation.map(|part| part * unit as f32);
        }
        let target = DVec3::new(0.3, -0.4, 0.0) * unit * far;
        for pole in [None, Some(DVec3::Z * unit * far)] {
            let end = limb.points(&limb.solve(&limb.goal(target, pole)))[2];
            assert!(end.distance(target.clamp_length_max(0.8 * unit)) < 1e-6 * unit);
        }
    }
}

#[test]
fn under_uneven_scale_it_reaches_wherever_a_bend_and_a_swing_can_put_the_end() {
    for seed in seeds(1000) {
        let random = &mut Random(seed);
        let mut limb = Limb::leg(20.0 + 100.0 * random.unit());
        limb.pose.insert(
            0,
            Transform::new(turn(random.vector().into(), 70.0), [1.0; 3], [1.0; 3]),
        );
        for joint in &mut limb.pose {
            joint.scale = (random.vector() * 0.2 + 1.0).as_vec3().into();
        }
        let limb = Limb::new(limb.pose, [1, 2, 3]);
        let mut posed = limb.pose.clone();
        posed[1].rotation = turn(random.vector().into(), 180.0 * random.signed());
        posed[2].rotation = turn([1.0, 0.0, 0.0], 170.0 * random.unit());
        let target = limb.points(&posed)[2];
        let pose = limb.solve(&limb.goal(target, random.chance(0.5).then(|| random.vector())));
        assert!(limb.points(&pose)[2].distance(target) < 1e-5);
    }
}

/// A step that turns a joint by much is halved again and again. In a smooth motion the turn then
/// shrinks, if only as the square root does where a limb straightens, and at a jump it does not.
#[test]
fn a_limb_never_jumps_as_the_target_moves_smoothly() {
    fn largest_turn(
        solve: &impl Fn(f64) -> Vec<Exact>,
        [from, to]: [f64; 2],
        halvings: u32,
    ) -> f64 {
        let turns = solve(from).into_iter().zip(solve(to));
        let turn = turns
            .map(|(a, b)| apart(a.rotation, b.rotation))
            .fold(0.0, f64::max);
        if turn < 2.0 || halvings == 0 {
            return turn;
        }
        let half = from.midpoint(to);
        largest_turn(solve, [from, half], halvings - 1).max(largest_turn(
            solve,
            [half, to],
            halvings - 1,
        ))
    }
    for seed in seeds(300) {
        let random = &mut Random(seed);
        let limb = Limb::random(random);
        let (base, [a, b]) = (limb.points(&limb.pose)[0], limb.lengths(&limb.pose));
        let [start, bulge, end] = [(); 3].map(|()| random.vector() * (a + b));
        let pole = random.chance(0.5).then(|| base + direction(random));
        let (weight, softness) = (random.pick(&[1.0, 1.0, 0.5, 0.2]), random.pick(&[0.0, 0.1]));
        let solve = |time: f64| {
            let mut goal = limb.goal(
                base + start.lerp(end, time) + bulge * (time * 3.0).sin(),
                pole,
            );
            (goal.weight, goal.softness) = (weight, softness);
            exact(&limb.solve(&goal))
        };
        for step in 0..50 {
            let span = [step, step + 1].map(|at| f64::from(at) / 50.0);
            assert!(largest_turn(&solve, span, 20) < 2.0, "{span:?}");
        }
    }
}

#[test]
fn with_no_pole_a_limb_that_folds_along_its_own_line_stays_in_its_plane() {
    let mut limb = Limb::leg(30.0);
    limb.pose[1].translation[1] = -0.1;
    let line = limb.points(&limb.pose)[2].normalize();
    for distance in (290..510).map(|millimeters| f64::from(millimeters) / 1000.0) {
        let pose = limb.solve(&limb.goal(line * distance + DVec3::X * 0.01, None));
        assert!(limb.object(&pose)[0].matrix3.x_axis.x > 0.999, "{distance}");
    }
}

#[test]
fn a_knee_that_locks_or_bends_a_little_backward_still_goes_to_the_pole_without_twisting() {
    for tenths in -50..300 {
        let limb = Limb::leg(f64::from(tenths) / 10.0);
        let pose = limb.solve(&limb.goal(DVec3::Y * -0.6, Some(DVec3::Z)));
        let thigh = limb.object(&pose)[0];
        assert!(
            limb.points(&pose)[1].z > 0.26 && thigh.matrix3.x_axis.x > 0.9999,
            "{tenths}"
        );
    }
}

#[test]
fn a_straight_limb_with_no_pole_bends_as_it_does_at_rest() {
    for degrees in [-3.0, 3.0] {
        let (mut limb, rest, mut options) = (
            Limb::leg(0.0),
            Limb::leg(degrees),
            SkeletonOptions::default(),
        );
        options.rest_pose = &rest.pose;
        limb.skeleton = Skeleton::new(&[-1, 0, 1], &options).unwrap();
        let knee = limb.points(&limb.solve(&ReachGoal::new(2, [0.0, -0.6, 0.0])))[1];
        assert!(knee.z * degrees.signum() > 0.26);
    }
}

#[test]
fn the_weight_takes_the_end_its_share_of_the_way_and_a_reached_target_changes_nothing() {
    let (limb, target) = (Limb::leg(60.0), DVec3::new(0.3, -0.3, 0.2));
    let end = limb.points(&limb.pose)[2];
    for weight in [-0.005, 0.0, 1e-6, 0.3, 1.0] {
        let mut goal = limb.goal(target, Some(DVec3::X));
        goal.weight = weight;
        let pose = limb.solve(&goal);
        assert!(limb.points(&pose)[2].distance(end.lerp(target, weight.max(0.0).into())) < 1e-6);
        assert!(weight > 0.1 || limb.points(&pose)[1].distance(limb.points(&limb.pose)[1]) < 1e-5);
    }
    for (found, before) in exact(&limb.solve(&limb.goal(end, None)))
        .iter()
        .zip(exact(&limb.pose))
    {
        assert!(apart(found.rotation, before.rotation) < 1e-3);
    }
}

#[test]
fn a_soft_limb_is_exact_until_its_soft_part_and_then_straightens_at_a_bounded_rate() {
    let (limb, mut before) = (Limb::leg(40.0), None::<(f64, f64)>);
    for distance in (600..1500).map(|millimeters| f64::from(millimeters) / 1000.0) {
        let mut goal = limb.goal(DVec3::Y * -distance, None);
        goal.softness = 0.1;
        let [_, knee, end] = limb.points(&limb.solve(&goal));
        assert!(end.length() < 0.8 && (distance > 0.72 || (end.length() - distance).abs() < 1e-6));
        if let Some((reached, out)) = before.replace((end.length(), knee.z)) {
            assert!(end.length() > reached && (knee.z - out).abs() < 0.0012);
        }
    }
    assert!(before.unwrap().0 > 0.79);
}

#[test]
fn a_limb_with_no_length_or_no_scale_and_a_target_at_its_base_give_a_finite_pose() {
    for (case, weight) in (0..3 * 2 * 16).flat_map(|case| [1.0, 0.5].map(|weight| (case, weight))) {
        let mut limb = Limb::leg([0.0, 180.0, 50.0][case % 3]);
        limb.pose.insert(0, at([0.0; 3]));
        let bit = |index: usize| (case / 3) >> index & 1 == 1;
        for joint in [2, 3].into_iter().filter(|&joint| bit(joint - 2)) {
            limb.pose[joint].translation = [0.0; 3];
        }
        for joint in [0, 1].into_iter().filter(|&joint| bit(joint + 2)) {
            limb.pose[joint].scale[joint] = 0.0;
        }
        let limb = Limb::new(limb.pose, [1, 2, 3]);
        for target in [DVec3::ZERO, DVec3::Y * 0.8, DVec3::Z, DVec3::splat(3e38)] {
            let mut goal = limb.goal(target, bit(4).then_some(target));
            goal.weight = weight;
            let mut pose = limb.solve(&goal);
            let mut aim = AimGoal::new(2, goal.target, [0.0, 1.0, 0.0]);
            aim.weight = weight;
            limb.skeleton.aim(&mut pose, None, &aim).unwrap();
            assert!(
                pose.iter()
                    .all(|it| (glam::Quat::from_array(it.rotation).length() - 1.0).abs() < 1e-6)
            );
        }
    }
    let limb = Limb::leg(50.0);
    assert!(limb.points(&limb.solve(&limb.goal(DVec3::ZERO, None)))[2].length() < 1e-6);
}

#[test]
fn a_joint_aims_by_the_least_turn_and_by_its_share_of_that() {
    for seed in seeds(2000) {
        let random = &mut Random(seed);
        let limb = Limb::random(random);
        let (joint, forward) = (limb.joints[random.below(3)], random.vector());
        let before = limb.object(&limb.pose)[joint];
        let own = before.transform_vector3(forward);
        let choices = [random.vector(), random.vector(), own, -own];
        let line = random.pick(&choices).normalize();
        let mut goal = AimGoal::new(
            joint,
            (before.translation + line).as_vec3().into(),
            forward.as_vec3().into(),
        );
        goal.weight = random.pick(&[1.0, 1.0, 0.25, 0.0]);
        let mut pose = limb.pose.clone();
        limb.skeleton.aim(&mut pose, None, &goal).unwrap();
        let angle = |from: DVec3| from.cross(line).length().atan2(from.dot(line));
        let (share, found) = (
            f64::from(goal.weight),
            limb.object(&pose)[joint].transform_vector3(forward),
        );
        assert!((angle(found) - (1.0 - share) * angle(own)).abs() < 1e-5);
        let turned = apart(
            Exact::from(&pose[joint]).rotation,
            Exact::from(&limb.pose[joint]).rotation,
        );
        assert!((turned - share * angle(own).to_degrees()).abs() < 1e-3);
    }
}

#[test]
fn a_bad_goal_or_pose_gets_a_status_and_nothing_is_written() {
    let skeleton = Skeleton::new(&[-1, 0, 1, 2, 0], &SkeletonOptions::default()).unwrap();
    let good = [at([0.1, 0.2, 0.3]); 5];
    let refuses =
        |mut pose: Vec<Transform>,
         kind,
         call: &dyn Fn(&mut [Transform]) -> Result<(), boxbone::clip::ClipError>| {
            let before = bits(&pose);
            assert_eq!(
                (call(&mut pose).unwrap_err().kind, bits(&pose)),
                (kind, before)
            );
        };
    type Change = fn(&mut ReachGoal);
    let changes: [(Change, Error); 12] = [
        (|goal| goal.target[1] = f32::NAN, Error::NotFinite),
        (
            |goal| goal.pole = Some([f32::INFINITY; 3]),
            Error::NotFinite,
        ),
        (|goal| goal.weight = f32::NAN, Error::NotFinite),
        (|goal| goal.softness = f32::NAN, Error::NotFinite),
        (|goal| goal.weight = 1.5, Error::OutOfRange),
        (|goal| goal.softness = -0.5, Error::OutOfRange),
        (|goal| goal.joint = 5, Error::OutOfRange),
        (|goal| goal.joint = 4, Error::InvalidParents),
        (|goal| goal.middle = Some(4), Error::InvalidParents),
        (|goal| goal.middle = Some(3), Error::InvalidParents),
        (|goal| goal.base = Some(2), Error::InvalidParents),
        (
            |goal| (goal.middle, goal.base) = (Some(1), Some(99)),
            Error::InvalidParents,
        ),
    ];
    let (reach, aim) = (
        ReachGoal::new(3, [0.3; 3]),
        AimGoal::new(2, [0.3; 3], [1.0; 3]),
    );
    for (change, kind) in changes {
        let mut goal = reach;
        change(&mut goal);
        refuses(good.to_vec(), kind, &|pose| {
            skeleton.reach(pose, None, &goal)
        });
    }
    for (joint, value) in (0..3).flat_map(|joint| [f32::NAN, f32::INFINITY].map(|it| (joint, it))) {
        for (part, weight) in (0..10).flat_map(|part| [(part, 1.0), (part, 0.0)]) {
            let (mut pose, mut values, mut reach, mut aim) = (good, good[0].to_array(), reach, aim);
            (values[part], reach.weight, aim.weight) = (value, weight, weight);
            pose[joint] = Transform::from_array(values);
            refuses(pose.to_vec(), Error::NotFinite, &|pose| {
                skeleton.reach(pose, None, &reach)
            });
            refuses(pose.to_vec(), Error::NotFinite, &|pose| {
                skeleton.aim(pose, None, &aim)
            });
        }
    }
    refuses(good[..4].to_vec(), Error::InvalidArgument, &|pose| {
        skeleton.reach(pose, None, &reach)
    });
    refuses(good.to_vec(), Error::InvalidArgument, &|pose| {
        skeleton.aim(pose, Some(&[]), &aim)
    });
    refuses(good.to_vec(), Error::InvalidArgument, &|pose| {
        skeleton.aim(pose, None, &AimGoal::new(2, [0.3; 3], [0.0; 3]))
    });
}

/// It must agree on x86_64 and aarch64.
const HASH: u32 = 3_399_302_758;

#[test]
fn the_solvers_have_the_same_hash_everywhere() {
    let mut hasher = crc32fast::Hasher::new();
    for seed in 0..200 {
        let random = &mut Random(seed);
        let limb = Limb::random(random);
        let mut goal = limb.goal(random.vector(), random.chance(0.5).then(|| random.vector()));
        (goal.weight, goal.softness) = (random.pick(&[1.0, 0.4]), random.pick(&[0.0, 0.2]));
        let (mut pose, mut aim) = (
            limb.solve(&goal),
            AimGoal::new(goal.joint, goal.target, [0.0, 0.0, 1.0]),
        );
        (aim.target[0], aim.weight) = (2.0, goal.weight);
        limb.skeleton.aim(&mut pose, None, &aim).unwrap();
        bits(&pose)
            .iter()
            .for_each(|word| hasher.update(&word.to_le_bytes()));
    }
    assert_eq!(hasher.finalize(), HASH);
}
