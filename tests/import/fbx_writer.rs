//! Writes small FBX scenes, as text and as binary.

/// FBX's ticks in a second.
const SECOND: f64 = 46_186_158_000.0;

/// How a curve leaves each key.
pub const STEP: i64 = 2;
pub const LINEAR: i64 = 4;
pub const NEXT: i64 = 0x102;

/// For [`Fbx::with_axes`].
pub const Y_UP: [i32; 3] = [2, 3, 1];
pub const Z_UP: [i32; 3] = [3, -2, 1];

pub const SLIDE: &str = "Lcl Translation";
pub const TURN: &str = "Lcl Rotation";
pub const SCALE: &str = "Lcl Scaling";

#[derive(Clone)]
enum Value {
    Whole(i64),
    Real(f64),
    Text(String),
    /// An object's class and name.
    Name(&'static str, String),
    Wholes(Vec<i64>),
    Reals(Vec<f64>),
}

#[derive(Clone)]
struct Node(&'static str, Vec<Value>, Vec<Node>);

fn leaf(name: &'static str, value: Value) -> Node {
    Node(name, vec![value], Vec::new())
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

/// Each property's name and numbers.
pub type Properties<'a> = &'a [(&'a str, &'a [f64])];

fn properties(list: Properties) -> Node {
    let entries = list.iter().map(|(name, numbers)| {
        let numbers = numbers.iter().map(|&number| match number.fract() == 0.0 {
            true if numbers.len() == 1 => Value::Whole(number as i64),
            _ => Value::Real(number),
        });
        let values = [name, "", "", "A"].map(text).into_iter().chain(numbers);
        Node("P", values.collect(), Vec::new())
    });
    Node("Properties70", Vec::new(), entries.collect())
}

#[derive(Clone)]
pub struct Fbx {
    settings: Node,
    objects: Vec<Node>,
    connections: Vec<Node>,
    stack: i64,
    layer: i64,
}

impl Fbx {
    pub fn new(centimetres_per_unit: f64, rate: f64) -> Self {
        const CUSTOM_RATE: f64 = 14.0;
        let settings = properties(&[
            ("UnitScaleFactor", &[centimetres_per_unit]),
            ("TimeMode", &[CUSTOM_RATE]),
            ("CustomFrameRate", &[rate]),
        ]);
        Self {
            settings,
            objects: Vec::new(),
            connections: Vec::new(),
            stack: 0,
            layer: 0,
        }
    }

    /// The up, front and right axes, each from 1 for x to 3 for z, and negative if it is.
    pub fn with_axes(mut self, axes: [i32; 3]) -> Self {
        for (name, axis) in ["UpAxis", "FrontAxis", "CoordAxis"].into_iter().zip(axes) {
            let (index, sign) = ([f64::from(axis.abs() - 1)], [f64::from(axis.signum())]);
            let stated = properties(&[(name, &index), (&format!("{name}Sign"), &sign)]);
            self.settings.2.extend(stated.2);
        }
        self
    }

    /// Returns the new object's id.
    fn object(
        &mut self,
        [kind, class]: [&'static str; 2],
        name: &str,
        subclass: &str,
        body: Vec<Node>,
    ) -> i64 {
        let id = self.objects.len() as i64 + 1;
        let values = vec![
            Value::Whole(id),
            Value::Name(class, name.to_owned()),
            text(subclass),
        ];
        self.objects.push(Node(kind, values, body));
        id
    }

    /// Returns `from`.
    pub fn connect(&mut self, from: i64, to: i64, property: Option<&str>) -> i64 {
        let kind = text(if property.is_some() { "OP" } else { "OO" });
        let values = [kind, Value::Whole(from), Value::Whole(to)].into_iter();
        self.connections.push(Node(
            "C",
            values.chain(property.map(text)).collect(),
            Vec::new(),
        ));
        from
    }

    /// The scene's root is 0. Scale is inherited as by matrices, unless `own` says otherwise.
    pub fn bone(&mut self, name: &str, parent: i64, own: Properties) -> i64 {
        let usual: Properties = &[("InheritType", &[1.0]), ("RotationActive", &[1.0])];
        let usual = usual
            .iter()
            .filter(|(name, _)| own.iter().all(|(it, _)| it != name));
        let all = properties(&Vec::from_iter(usual.chain(own).copied()));
        let node = self.object(["Model"; 2], name, "LimbNode", vec![all]);
        let flags = vec![leaf("TypeFlags", text("Skeleton"))];
        let bone = self.object(["NodeAttribute"; 2], name, "LimbNode", flags);
        self.connect(bone, node, None);
        self.connect(node, parent, None)
    }

    /// Returns the geometry.
    pub fn mesh(&mut self, name: &str) -> i64 {
        self.prop(name, 0, &[], &[])
    }

    /// A mesh below a node. Returns the geometry.
    pub fn prop(&mut self, name: &str, parent: i64, own: Properties, vertices: &[[f64; 3]]) -> i64 {
        let node = self.object(["Model"; 2], name, "Mesh", vec![properties(own)]);
        self.connect(node, parent, None);
        let body =
            (!vertices.is_empty()).then(|| leaf("Vertices", Value::Reals(vertices.concat())));
        let geometry = self.object(["Geometry"; 2], name, "Mesh", Vec::from_iter(body));
        self.connect(geometry, node, None)
    }

    /// A node that is no bone.
    pub fn socket(&mut self, parent: i64, own: Properties) {
        self.null("socket", parent, own);
    }

    /// The same, with a name. Returns the node.
    pub fn null(&mut self, name: &str, parent: i64, own: Properties) -> i64 {
        let all = properties(&[&[("InheritType", &[1.0][..])], own].concat());
        let node = self.object(["Model"; 2], name, "Null", vec![all]);
        self.connect(node, parent, None)
    }

    /// A node with a `Camera` or a `Light`. Returns that.
    pub fn device(&mut self, kind: &str, name: &str, parent: i64, own: Properties) -> i64 {
        let node = self.object(["Model"; 2], name, kind, Vec::new());
        self.connect(node, parent, None);
        let device = self.object(["NodeAttribute"; 2], name, kind, vec![properties(own)]);
        self.connect(device, node, None)
    }

    /// An object that is no part of the hierarchy, such as a `Material`.
    pub fn other(&mut self, kind: &'static str, name: &str, subclass: &str) -> i64 {
        self.object([kind; 2], name, subclass, Vec::new())
    }

    /// Makes one object's property drive another's.
    pub fn wire(&mut self, (from, source): (i64, &str), (to, target): (i64, &str)) {
        let values = [
            text("PP"),
            Value::Whole(from),
            text(source),
            Value::Whole(to),
            text(target),
        ];
        self.connections.push(Node("C", values.into(), Vec::new()));
    }

    /// Gives a blend shape's channel a shape that moves one vertex.
    pub fn moves(&mut self, channel: i64, vertex: i64) {
        let body = vec![
            leaf("Indexes", Value::Wholes(vec![vertex])),
            leaf("Vertices", Value::Reals(vec![1.0, 0.0, 0.0])),
        ];
        let shape = self.object(["Geometry"; 2], "", "Shape", body);
        self.connect(shape, channel, None);
    }

    /// Each bone comes with its inverse bind matrix, by columns, and carries the vertex of its index.
    pub fn skin(&mut self, geometry: i64, bones: &[(i64, [f64; 16])]) {
        let skin = self.object(["Deformer"; 2], "", "Skin", Vec::new());
        self.connect(skin, geometry, None);
        for (vertex, (bone, bind)) in (0..).zip(bones) {
            let link = glam::DMat4::from_cols_array(bind).inverse().to_cols_array();
            let body = [("Transform", bind), ("TransformLink", &link)];
            let body = body.map(|(name, matrix)| leaf(name, Value::Reals(matrix.into())));
            let weights = [
                leaf("Indexes", Value::Wholes(vec![vertex])),
                leaf("Weights", Value::Reals(vec![1.0])),
            ];
            let cluster = self.object(
                ["Deformer", "SubDeformer"],
                "",
                "Cluster",
                [body, weights].concat(),
            );
            self.connect(cluster, skin, None);
            self.connect(*bone, cluster, None);
        }
    }

    /// Returns its channel.
    pub fn blend_shape(&mut self, geometry: i64, name: &str, percent: f64) -> i64 {
        let deformer = self.object(["Deformer"; 2], "", "BlendShape", Vec::new());
        self.connect(deformer, geometry, None);
        let body = vec![properties(&[("DeformPercent", &[percent])])];
        let channel = self.object(["Deformer", "SubDeformer"], name, "BlendShapeChannel", body);
        self.connect(channel, deformer, None)
    }

    /// Starts a take, which gets the keys that follow.
    pub fn take(&mut self, name: &str, start: f64, end: f64) {
        let [start, end] = [start, end].map(|time| [(time * SECOND).round()]);
        let range = properties(&[("LocalStart", &start), ("LocalStop", &end)]);
        self.stack = self.object(["AnimationStack", "AnimStack"], name, "", vec![range]);
        self.layer(&[]);
    }

    /// Starts a layer of the take, which gets the keys that follow.
    pub fn layer(&mut self, own: Properties) {
        let body = Vec::from_iter((!own.is_empty()).then(|| properties(own)));
        self.layer = self.object(["AnimationLayer", "AnimLayer"], "", "", body);
        self.connect(self.layer, self.stack, None);
    }

    /// Each key is seconds, and then three numbers or a blend shape's one.
    pub fn keys<const N: usize>(
        &mut self,
        object: i64,
        property: &str,
        how: i64,
        keys: &[(f64, [f64; N])],
    ) {
        let node = self.object(["AnimationCurveNode", "AnimCurveNode"], "", "", Vec::new());
        self.connect(node, self.layer, None);
        self.connect(node, object, Some(property));
        for part in 0..N {
            let times = keys.iter().map(|(time, _)| (time * SECOND).round() as i64);
            let values = keys.iter().map(|(_, value)| value[part]);
            let body = vec![
                leaf("KeyTime", Value::Wholes(times.collect())),
                leaf("KeyValueFloat", Value::Reals(values.collect())),
                leaf("KeyAttrFlags", Value::Wholes(vec![how])),
                leaf("KeyAttrDataFloat", Value::Reals(vec![0.0; 4])),
                leaf("KeyAttrRefCount", Value::Wholes(vec![keys.len() as i64])),
            ];
            let curve = self.object(["AnimationCurve", "AnimCurve"], "", "", body);
            let name = if N == 1 {
                property
            } else {
                ["X", "Y", "Z"][part]
            };
            self.connect(curve, node, Some(&format!("d|{name}")));
        }
    }

    fn sections(&self) -> [Node; 4] {
        [
            (
                "FBXHeaderExtension",
                vec![leaf("FBXVersion", Value::Whole(7400))],
            ),
            ("GlobalSettings", vec![self.settings.clone()]),
            ("Objects", self.objects.clone()),
            ("Connections", self.connections.clone()),
        ]
        .map(|(name, children)| Node(name, Vec::new(), children))
    }

    pub fn text(&self) -> String {
        let sections = self.sections().map(|section| section.text(""));
        format!("; FBX 7.4.0 project file\n{}", sections.concat())
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut out = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
        self.sections().iter().for_each(|node| node.write(&mut out));
        out.extend([0; 13]);
        out
    }
}

impl Node {
    fn text(&self, indent: &str) -> String {
        let Self(name, values, children) = self;
        let array = |items: Vec<String>| format!("*{} {{ a: {} }}", items.len(), items.join(","));
        let values = values.iter().map(|value| match value {
            Value::Whole(number) => number.to_string(),
            Value::Real(number) => number.to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::Name(class, name) => format!("\"{class}::{name}\""),
            Value::Wholes(items) => array(items.iter().map(i64::to_string).collect()),
            Value::Reals(items) => array(items.iter().map(f64::to_string).collect()),
        });
        let line = format!("{indent}{name}: {}", Vec::from_iter(values).join(", "));
        if children.is_empty() && !self.1.is_empty() {
            return line + "\n";
        }
        let deeper = format!("{indent}\t");
        let body = String::from_iter(children.iter().map(|child| child.text(&deeper)));
        format!("{line} {{\n{body}{indent}}}\n")
    }

    /// Its end, the count and length of its values, its name, its values and its children.
    fn write(&self, out: &mut Vec<u8>) {
        let Self(name, values, children) = self;
        let word = |length: usize| (length as u32).to_le_bytes();
        let string = |text: &str| [b"S", &word(text.len())[..], text.as_bytes()].concat();
        let array = |kind: &[u8], items: Vec<[u8; 8]>| {
            let header = [items.len(), 0, 8 * items.len()].map(word);
            [kind, header.as_flattened(), items.as_flattened()].concat()
        };
        let data = Vec::from_iter(values.iter().flat_map(|value| match value {
            Value::Whole(number) => [&b"L"[..], &number.to_le_bytes()].concat(),
            Value::Real(number) => [&b"D"[..], &number.to_le_bytes()].concat(),
            Value::Text(text) => string(text),
            Value::Name(class, name) => string(&format!("{name}\0\x01{class}")),
            Value::Wholes(items) => array(b"l", items.iter().map(|it| it.to_le_bytes()).collect()),
            Value::Reals(items) => array(b"d", items.iter().map(|it| it.to_le_bytes()).collect()),
        }));
        let start = out.len();
        out.extend([0, values.len(), data.len()].map(word).as_flattened());
        out.extend([&[name.len() as u8], name.as_bytes(), &data].concat());
        children.iter().for_each(|child| child.write(out));
        if !children.is_empty() {
            out.extend([0; 13]);
        }
        let end = word(out.len());
        out[start..start + 4].copy_from_slice(&end);
    }
}
