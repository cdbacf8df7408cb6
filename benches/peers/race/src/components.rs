//! The data and the rules. They are macros because each library needs its own derive on the types.

/// Declares the components and the rules for one row.
///
/// `all` goes on every type, `balls` also on the data of a ball, and `tracked` also on `Goal`.
#[macro_export]
macro_rules! components {
    (all: #[$all:meta], balls: [$(#[$balls:meta])*], tracked: [$(#[$tracked:meta])*]) => {
        use $crate::glam::{Mat4, Quat, Vec3};

        #[$all] #[derive(Clone, Copy)] pub struct Matrix(pub Mat4);
        #[$all] #[derive(Clone, Copy)] pub struct Position(pub Vec3);
        #[$all] #[derive(Clone, Copy)] pub struct Rotation(#[allow(dead_code, reason = "ballast")] pub Quat);
        #[$all] #[derive(Clone, Copy)] pub struct Velocity(pub Vec3);
        #[$all] #[derive(Clone, Copy)] pub struct Health(pub f32);
        #[$all] #[derive(Clone, Copy)] pub struct Tag;
        #[$all] $(#[$tracked])* #[derive(Clone, Copy, PartialEq)] pub struct Goal(pub Vec3);

        #[$all] $(#[$balls])* #[derive(Clone, Copy)] pub struct Body { pub x: f32, pub y: f32, pub size: f32 }
        #[$all] $(#[$balls])* #[derive(Clone, Copy)] pub struct Move { pub vx: f32, pub vy: f32 }
        #[$all] $(#[$balls])* #[derive(Clone, Copy)] pub struct Render { pub hue: f32 }
        #[$all] #[derive(Clone, Copy)] pub struct Field { pub width: f32, pub height: f32 }
        #[$all] #[derive(Clone, Copy)] pub struct Gravity;
        #[$all] #[derive(Clone, Copy)] pub struct ColorChange;

        $crate::components!(@counters #[$all] C0 C1 C2 C3 C4 C5 C6 C7 C8 C9);

        pub const HEALTH: Health = Health(100.0);
        pub const FIELD: Field = Field { width: $crate::FIELD[0], height: $crate::FIELD[1] };

        #[inline]
        pub fn entity(index: usize) -> (Matrix, Position, Rotation, Velocity) {
            let place = index as i32 as f32;
            let (position, velocity) = (Vec3::new(place, 0.0, 0.0), Vec3::new(1.0, 0.5, place));
            (Matrix(Mat4::IDENTITY), Position(position), Rotation(Quat::IDENTITY), Velocity(velocity))
        }

        /// What the checksum sees of an entity.
        pub fn entity_values(position: &Position, health: Option<f32>, tagged: bool) -> [f32; 5] {
            [position.0.x, position.0.y, position.0.z, health.unwrap_or(-1.0), tagged.into()]
        }

        #[inline]
        pub fn heavy(matrix: &mut Matrix, position: &mut Position) {
            (0..10).for_each(|_| matrix.0 = matrix.0.inverse());
            position.0 = matrix.0.transform_vector3(position.0) + Vec3::ONE;
        }

        /// What a reader adds up. It is 0 for a goal that was not written in `round`, so that a library which
        /// tracks only whole tables gets the same sum.
        #[inline]
        pub fn news(goal: &Goal, round: f32) -> u32 {
            if goal.0.x == round { goal.0.y.to_bits() } else { 0 }
        }

        pub fn ball(ball: &$crate::Ball) -> (Body, Move, Render) {
            let [x, y, size, vx, vy, hue] = ball.values;
            (Body { x, y, size }, Move { vx, vy }, Render { hue })
        }

        pub fn ball_values(body: &Body, motion: &Move, render: &Render) -> [f32; 6] {
            [body.x, body.y, body.size, motion.vx, motion.vy, render.hue]
        }

        #[inline]
        pub fn fall(motion: &mut Move) {
            motion.vy = (motion.vy + 0.1).min(20.0);
        }

        #[inline]
        pub fn advance(body: &mut Body, motion: &Move) {
            body.x += motion.vx;
            body.y += motion.vy;
        }

        #[inline]
        pub fn bounce(body: &mut Body, motion: &mut Move, field: Field) {
            $crate::bounce_axis(&mut body.x, &mut motion.vx, body.size, field.width);
            $crate::bounce_axis(&mut body.y, &mut motion.vy, body.size, field.height);
        }

        #[inline]
        pub fn change_colour(render: &mut Render) {
            render.hue += 1.0;
            if render.hue >= 360.0 {
                render.hue -= 360.0;
            }
        }
    };
    (@counters #[$all:meta] $($counter:ident)*) => {
        $(#[$all] #[derive(Clone, Copy, Default)] pub struct $counter(pub u32);)*
    };
}

/// An array of what `$body` gives with `$name` standing for each counter type in turn.
#[macro_export]
macro_rules! each_counter {
    ($name:ident => $body:expr) => { $crate::each_counter!($name => $body; C0 C1 C2 C3 C4 C5 C6 C7 C8 C9) };
    ($name:ident => $body:expr; $($counter:ident)*) => { [$({ type $name = $counter; $body }),*] };
}

/// Calls `$world.$spawn` with a tuple for the field, and one for each of `$count` balls.
#[macro_export]
macro_rules! spawn_balls {
    ($world:ident.$spawn:ident, $count:expr) => {
        $world.$spawn((FIELD,));
        for source in $crate::balls($count) {
            let (body, motion, render) = ball(&source);
            match (source.gravity, source.color_change) {
                (false, false) => _ = $world.$spawn((body, motion, render)),
                (true, false) => _ = $world.$spawn((body, motion, render, Gravity)),
                (false, true) => _ = $world.$spawn((body, motion, render, ColorChange)),
                (true, true) => _ = $world.$spawn((body, motion, render, Gravity, ColorChange)),
            }
        }
    };
}

pub const FIELD: [f32; 2] = [1280.0, 720.0];

pub struct Ball {
    /// x, y, size, vx, vy and hue.
    pub values: [f32; 6],
    pub gravity: bool,
    pub color_change: bool,
}

pub fn balls(count: usize) -> impl Iterator<Item = Ball> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| {
        let [x, y] = FIELD.map(|extent| 40.0 + rng.f32() * (extent - 80.0));
        let [vx, vy] = [(); 2].map(|()| rng.f32() * 10.0 - 5.0);
        let [size, hue] = [10..60, 0..360].map(|range| f32::from(rng.u16(range)));
        Ball { values: [x, y, size, vx, vy, hue], gravity: rng.bool(), color_change: rng.bool() }
    })
}

#[inline]
pub fn bounce_axis(position: &mut f32, velocity: &mut f32, size: f32, extent: f32) {
    if *position < size {
        (*position, *velocity) = (size, velocity.abs());
    } else if *position > extent - size {
        (*position, *velocity) = (extent - size, -velocity.abs());
    }
}

/// Sums a hash of each entity's values, so that the order of the entities does not matter.
pub fn checksum<const N: usize>(entities: impl IntoIterator<Item = [f32; N]>) -> u64 {
    let mix = |hash: u64, value: &f32| {
        (hash.rotate_left(29) ^ u64::from(value.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    entities.into_iter().map(|values| values.iter().fold(1, mix)).fold(0, u64::wrapping_add)
}
