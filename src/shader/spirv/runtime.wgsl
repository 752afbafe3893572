// What runs around a learner's shader. The passes beside this file link it in, and call these functions by name.

// The same layout as `Header` in gpu/frame.rs, with the inputs after it.
struct Frame {
    canvas: vec2f,
    // A pixel of the target shows the canvas at origin + its place * scale.
    origin: vec2f,
    scale: vec2f,
    // While tracing: the side of the block of pixels that together make one cell.
    block: u32,
    columns: u32,
    mode: u32,
    // The first check that counts, or the number of the first cell of the trace.
    focus: u32,
    budget: u32,
    // Two, unknown to the driver's optimiser.
    two: u32,
    inputs: array<vec4f, 128>,
}

const SHOW = 0u;
const SAMPLE = 1u;
const TRACE = 2u;

// The same as `TABLE_COLUMNS` in shader/mod.rs.
const TABLE_COLUMNS = 1024u;

// What an inspecting or watching shader writes. `color` is the picture or, in the other modes, a tag of 24 bits.
struct Targets { @location(0) color: vec4f, @location(1) value: vec4u }

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var tables: texture_2d<u32>;

var<private> place: vec2f;
var<private> color: vec4f;
var<private> is_discarded: bool;

// The index is hidden from the optimiser. lavapipe would fold a uniform that a branch tests into the shader, compile that
// again for every draw, and leak it.
fn input(index: u32) -> vec4f { return frame.inputs[index + frame.two - 2u]; }
fn frag_coord() -> vec4f { return vec4f(place, 0.5, 1.0); }
fn uv() -> vec4f { return vec4f(place / frame.canvas, 0.0, 1.0); }
fn set_color(value: vec4f) { color = select(value, vec4f(0.0), is_discarded); }

fn table_word(offset: u32, part: u32) -> u32 {
    let at = offset + part;
    return textureLoad(tables, vec2i(vec2u(at % TABLE_COLUMNS, at / TABLE_COLUMNS)), 0).x;
}

// Stands for the generated function that feeds and runs the learner's `main`.
fn learner() {}

// A discarded pixel must still report, so it runs on to its end: with no fuel, and with nothing more recorded.
fn discard_pixel() {
    fuel_at_discard = select(fuel, fuel_at_discard, is_discarded);
    countdown_at_discard = select(countdown, countdown_at_discard, is_discarded);
    is_discarded = true;
    fuel = 0;
}

fn bytes_of(tag: u32) -> vec3f { return vec3f((vec3u(tag) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) / 255.0; }

// Alpha says how the loops ended: 1 by themselves, 0 by the budget, and 1/255 by the driver. gpu/halt.rs reads it.
fn with_halt(rgb: vec3f) -> vec4f {
    return select(vec4f(rgb, 1.0), vec4f(bytes_of(halted), f32(is_cut_short) / 255.0), halted != 0u);
}

@fragment
fn picture(@builtin(position) position: vec4f) -> @location(0) vec4f {
    place = frame.origin + position.xy * frame.scale;
    learner();
    return with_halt(color.rgb);
}

// What a pass that is read again writes. Only one with loops has the second target.
struct Stored { @location(0) color: vec4f, @location(1) halt: vec4f }

@fragment
fn store(@builtin(position) position: vec4f) -> Stored {
    place = position.xy;
    learner();
    return Stored(color, with_halt(vec3f(0.0)));
}

// In a buffer, a discarded pixel keeps what it held.
@fragment
fn store_or_keep(@builtin(position) position: vec4f) -> Stored {
    place = position.xy;
    learner();
    if is_discarded & (halted == 0u) { discard; }
    return Stored(color, with_halt(vec3f(0.0)));
}

// ---- Textures

fn zero_outside_flat(texel: vec4f, at: vec2i, size: vec2i) -> vec4f {
    return select(vec4f(0.0), texel, all(vec2u(at) < vec2u(size)));
}

fn zero_outside_volume(texel: vec4f, at: vec3i, size: vec3i) -> vec4f {
    return select(vec4f(0.0), texel, all(vec3u(at) < vec3u(size)));
}

// For a device that cannot filter floats: the centre of one of the four texels around a place, and their blend.
fn corner_near(at: vec2f, size: vec2i, corner: u32) -> vec2f {
    return (floor(at * vec2f(size) - 0.5) + vec2f(vec2u(corner & 1u, corner >> 1u)) + 0.5) / vec2f(size);
}

fn blend_corners(at: vec2f, size: vec2i, a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
    let share = fract(at * vec2f(size) - 0.5);
    return mix(mix(a, b, share.x), mix(c, d, share.x), share.y);
}

// ---- `inverse`, as the adjugate over the determinant

fn invert_2_columns(m: mat2x2f) -> mat2x2f {
    return mat2x2f(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}

fn invert_3_columns(m: mat3x3f) -> mat3x3f {
    return transpose(mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant(m));
}

// The vector at right angles to three others: its dot product with a fourth is the determinant of all four.
fn cross_of_three(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    let head = cross(b.xyz, c.xyz) * a.w + cross(c.xyz, a.xyz) * b.w + cross(a.xyz, b.xyz) * c.w;
    return vec4f(head, -dot(a.xyz, cross(b.xyz, c.xyz)));
}

fn invert_4_columns(m: mat4x4f) -> mat4x4f {
    let rows = mat4x4f(
        cross_of_three(m[1], m[2], m[3]),
        -cross_of_three(m[0], m[2], m[3]),
        cross_of_three(m[0], m[1], m[3]),
        -cross_of_three(m[0], m[1], m[2]),
    );
    return transpose(rows) * (1.0 / dot(rows[0], m[0]));
}

// ---- The loop budget

var<private> fuel: i32;
var<private> fuel_at_discard: i32;
var<private> longest: i32;
var<private> blamed: u32;
// The loop that never ended, from 1, and whether it was the driver that ended it.
var<private> halted: u32;
var<private> is_cut_short: bool;

fn loops_begin() { fuel = i32(frame.budget); }

fn loop_enter() -> i32 { return fuel; }

fn loop_pass(cost: i32) -> bool {
    fuel -= cost;
    return fuel > 0;
}

// Blames the innermost loop that used most of the fuel in one run: inner loops leave first,
// and a loop around one takes over only if it used more than twice as much.
fn loop_leave(index: u32, fuel_before: i32) {
    let used = fuel_before - fuel;
    let takes_over = used > 2 * longest;
    longest = select(longest, used, takes_over);
    blamed = select(blamed, index + 1u, takes_over);
}

fn loops_end() {
    // Mesa's software drivers silently end all loops after 65,535 passes. This one then falls short too.
    // It takes four passes, since the driver may peel the first ones off.
    var passes = 0u;
    var sum = 0u;
    loop {
        passes += 1u;
        sum += passes;
        if passes >= 2u * frame.two { break; }
    }
    let has_fuel = select(fuel, fuel_at_discard, is_discarded) > 0;
    is_cut_short = has_fuel & (sum != 10u);
    halted = select(max(blamed, 1u), 0u, has_fuel & (sum == 10u));
}

// ---- The trace
// Every cell runs the same pixel and keeps one entry of it, since a fragment can write only its own cell.
// The first cell keeps the colour instead, and the second the number of entries.

// The code that segment.rs writes counts `countdown` down by one for each entry, and keeps the entry at which it is zero.
var<private> countdown: u32;
var<private> countdown_at_discard: u32;
var<private> kept_tag: u32;
var<private> kept_x: u32;
var<private> kept_y: u32;
var<private> kept_z: u32;
var<private> kept_w: u32;

@fragment
fn trace(@builtin(position) position: vec4f) -> Targets {
    let pixel = vec2u(position.xy);
    let is_tracing = frame.mode == TRACE;
    // With blocks of two by two, each block is the true pixel's quad, so derivatives stay right.
    place = frame.origin + select(position.xy * frame.scale, vec2f(pixel % frame.block) + 0.5, is_tracing);
    let cell = frame.focus + pixel.y / frame.block * frame.columns + pixel.x / frame.block;
    countdown = cell - 2u;
    learner();
    var tag = select(4u, 0u, is_discarded);
    var value = bitcast<vec4u>(color);
    // Branches, since WebGL 2 cannot select between vectors of integers.
    if is_tracing & (cell == 1u) {
        value = vec4u(cell - 2u - select(countdown, countdown_at_discard, is_discarded));
    }
    if is_tracing & (cell > 1u) {
        tag = kept_tag;
        value = vec4u(kept_x, kept_y, kept_z, kept_w);
    }
    return Targets(with_halt(bytes_of(tag)), value);
}

// ---- Undefined maths. A pixel keeps the lowest failed check from the focus on, counted from 1.

var<private> failed: u32;
var<private> failed_with: vec2f;

fn note(check: u32, bad: vec4<bool>, a: vec4f, b: vec4f) {
    let keep = any(bad) & (check >= frame.focus) & (check < failed - 1u) & !is_discarded;
    let late = select(vec2f(a.w, b.w), vec2f(a.z, b.z), bad.z);
    let values = select(select(late, vec2f(a.y, b.y), bad.y), vec2f(a.x, b.x), bad.x);
    failed = select(failed, check + 1u, keep);
    failed_with = select(failed_with, values, keep);
}

const ZERO = vec4f(0.0);
const ONE = vec4f(1.0);
fn check_power(check: u32, a: vec4f, b: vec4f) { note(check, select((a <= ZERO), (a < ZERO), (b > ZERO)), a, b); }
fn check_negative(check: u32, a: vec4f, b: vec4f) { note(check, a < ZERO, a, b); }
fn check_not_positive(check: u32, a: vec4f, b: vec4f) { note(check, a <= ZERO, a, b); }
fn check_beyond_one(check: u32, a: vec4f, b: vec4f) { note(check, abs(a) > ONE, a, b); }
fn check_from_one(check: u32, a: vec4f, b: vec4f) { note(check, abs(a) >= ONE, a, b); }
fn check_below_one(check: u32, a: vec4f, b: vec4f) { note(check, a < ONE, a, b); }
fn check_edges(check: u32, a: vec4f, b: vec4f) { note(check, a >= b, a, b); }
fn check_bounds(check: u32, a: vec4f, b: vec4f) { note(check, a > b, a, b); }
fn check_both_zero(check: u32, a: vec4f, b: vec4f) { note(check, max(abs(a), abs(b)) == ZERO, a, b); }
fn check_zero_vector(check: u32, a: vec4f, b: vec4f) { note(check, vec4(all(a == ZERO)), a, b); }
fn check_zero_divisor(check: u32, a: vec4f, b: vec4f) { note(check, b == ZERO, a, b); }
fn check_remainder(check: u32, a: vec4f, b: vec4f) { note(check, min(a, b - 1.0) < ZERO, a, b); }

fn diagonal(position: vec2f, period: f32) -> bool { return fract((position.x + position.y) / period) < 0.3; }

@fragment
fn scan(@builtin(position) position: vec4f) -> Targets {
    place = frame.origin + position.xy * frame.scale;
    learner();
    let mark = select(vec3f(0.1, 0.0, 0.1), vec3f(1.0, 0.2, 0.8), diagonal(position.xy, 10.0));
    let shown = select(color.rgb, mix(saturate(color.rgb), mark, 0.65), failed == frame.focus + 1u);
    return Targets(with_halt(select(bytes_of(failed), shown, frame.mode == SHOW)), bitcast<vec4u>(failed_with.xyxy));
}

// ---- A watched expression as a picture. ui/views/stage/legend.rs explains these colours and patterns.

var<private> watched: vec4f;
var<private> watched_width: f32;

fn set_watched(value: vec4f, width: f32) {
    watched = select(value, watched, is_discarded);
    watched_width = select(width, watched_width, is_discarded);
}

@fragment
fn watch(@builtin(position) position: vec4f) -> Targets {
    place = frame.origin + position.xy * frame.scale;
    learner();
    // By bits, since drivers may assume that no float is NaN.
    let magnitude = bitcast<vec4u>(watched) & vec4u(0x7fffffffu);
    let square = vec2u(position.xy / 8.0);
    let checker = (square.x + square.y) % 2u == 0u;
    let dot = length(fract(position.xy / 10.0) - 0.5) < 0.15;
    var shown = saturate(watched.rgb);
    if watched_width == 1.0 {
        let v = watched.x;
        shown = vec3f(v);
        if v < 0.0 { shown = vec3f(0.15, 0.5, 1.0) * (0.2 + 0.8 * v / (v - 0.5)); }
        if v > 1.0 { shown = mix(vec3f(1.0, 0.85, 0.55), vec3f(0.8, 0.2, 0.0), 1.0 - inverseSqrt(v)); }
    }
    if any(watched < ZERO) && diagonal(position.xy, 10.0) { shown = mix(shown, vec3f(0.45, 0.7, 1.0), 0.35); }
    if any(watched > ONE) && dot { shown = mix(shown, vec3f(0.45, 0.15, 0.0), 0.6); }
    if any(magnitude == vec4u(0x7f800000u)) { shown = select(vec3f(0.0, 0.3, 0.2), vec3f(0.2, 1.0, 0.6), square.y % 2u == 0u); }
    if any(magnitude > vec4u(0x7f800000u)) { shown = select(vec3f(0.0), vec3f(1.0, 0.0, 1.0), checker); }
    if watched_width == 0.0 { shown = select(vec3f(0.16), vec3f(0.22), checker); }
    return Targets(with_halt(select(bytes_of(u32(watched_width)), shown, frame.mode == SHOW)), bitcast<vec4u>(watched));
}
