// Our own stand-ins for Shadertoy's stock media, which has no licence. All of them tile.
// src/engine/stand_ins.rs defines LOOK as one of these functions, DARK and LIGHT as its colours, and GREY or CUBE.
// Each function gets a place from 0 to 1, from the bottom left.

uniform float upside_down;
const float TURN = 6.2831853;

// Four bytes that have nothing to do with those of any other cell.
vec4 bytes(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9E3779B1u ^ uint(cell.y + 1) * 0x85EBCA77u;
    for (int nth = 0; nth < 3; nth++) bits = (bits ^ bits >> 15) * 0x2C1B3C6Du + 1u;
    return vec4((uvec4(bits ^ bits >> 16) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

vec4 at_cell(vec2 cell, vec2 cells) { return bytes(ivec2(mod(cell, cells))); }

vec4 smooth_noise(vec2 p, vec2 cells) {
    vec2 cell = floor(p * cells), within = smoothstep(0.0, 1.0, fract(p * cells));
    vec4 below = mix(at_cell(cell, cells), at_cell(cell + vec2(1, 0), cells), within.x);
    return mix(below, mix(at_cell(cell + vec2(0, 1), cells), at_cell(cell + 1.0, cells), within.x), within.y);
}

vec4 clouds(vec2 p, vec2 cells) {
    vec4 sum = vec4(0.5);
    for (float size = 1.0; size < 100.0; size *= 2.0) sum += (smooth_noise(p, cells * size) - 0.5) * 0.55 * pow(size, -0.55);
    return sum;
}

vec4 tinted(float level) { return vec4(mix(DARK, LIGHT, clamp(level, 0.0, 1.0)), 1.0); }

// Counted from the top, green repeats red 37 across and 17 down, and alpha repeats blue. 3D noise is built on that.
vec4 noise(vec2 p) {
    vec2 cell = floor(vec2(p.x, 1.0 - p.y) * iResolution.xy);
    vec4 here = at_cell(cell, iResolution.xy), back = at_cell(cell - vec2(37, 17), iResolution.xy);
    return vec4(here.x, back.x, here.z, back.z);
}

// Each texel's rank among its neighbours, in which no slow change is left.
vec4 blue_noise(vec2 p) {
    vec2 cell = floor(p * iResolution.xy);
    vec4 own = at_cell(cell, iResolution.xy), rank = own.yzwx;
    for (int nth = 0; nth < 9; nth++) {
        if (nth != 4) rank += step(at_cell(cell + vec2(nth % 3 - 1, nth / 3 - 1), iResolution.xy), own);
    }
    return rank / 9.0;
}

vec4 bayer(vec2 p) {
    ivec2 cell = ivec2(vec2(p.x, 1.0 - p.y) * 8.0);
    int level = 0;
    for (int bit = 0; bit < 3; bit++) level = level * 4 + ((cell.x ^ cell.y) >> bit & 1) * 2 + (cell.y >> bit & 1);
    return vec4(float(level) * 4.0 / 255.0);
}

vec4 stain(vec2 p) {
    vec4 n = clouds(p, vec2(4));
    return tinted(n.x * 1.3 - 0.15) + vec4(n.yzw - 0.5, 0.0) * 0.06;
}

vec4 marble(vec2 p) {
    vec4 n = clouds(p, vec2(3));
    return tinted(0.15 + 0.35 * sqrt(abs(sin(TURN * (p.x + p.y) + 7.0 * n.x))) + 0.4 * n.y);
}

vec4 wood(vec2 p) {
    vec4 n = clouds(p, vec2(1, 6));
    return tinted(0.25 * fract(p.y * 14.0 + 2.0 * smooth_noise(p, vec2(2, 4)).x) + 0.75 * n.y);
}

vec4 pebbles(vec2 p) {
    vec2 cell = floor(p * 12.0), nearest = vec2(9);
    float shade = 0.0;
    for (int nth = 0; nth < 9; nth++) {
        vec2 other = cell + vec2(nth % 3 - 1, nth / 3 - 1);
        vec4 pebble = at_cell(other, vec2(12));
        float away = distance(p * 12.0, other + 0.15 + 0.7 * pebble.xy);
        shade = away < nearest.x ? pebble.z : shade;
        nearest = vec2(min(nearest.x, away), clamp(away, nearest.x, nearest.y));
    }
    return tinted(sqrt(min(1.6 * (nearest.y - nearest.x), 1.0)) * (0.5 + 0.4 * shade) + 0.2 * (clouds(p, vec2(16)).x - 0.5));
}

vec4 tiles(vec2 p) {
    vec2 q = p * vec2(4, 6);
    q.x += 0.5 * floor(q.y);
    vec2 edge = smoothstep(0.0, 0.06, 0.5 - abs(fract(q) - 0.5));
    return tinted(edge.x * edge.y * (0.3 * at_cell(floor(q), vec2(4, 6)).x + 0.85 * clouds(p, vec2(8)).x));
}

vec4 stars(vec2 p) {
    vec4 star = at_cell(floor(p * 40.0), vec2(40));
    float light = pow(star.z, 4.0) * (1.0 - smoothstep(0.0, 0.2, distance(fract(p * 40.0), 0.2 + 0.6 * star.xy)));
    return vec4(vec3(0.04, 0.04, 0.1) * clouds(p, vec2(3)).x * 2.0 + light * 1.5, 1.0);
}

// A street under a sky, with a red bus: edges, colours and detail, for filters to work on.
vec4 town(vec2 p) {
    vec4 n = clouds(p + vec2(iTime * 0.01, 0.0), vec2(3, 6));
    vec3 color = mix(mix(vec3(0.75, 0.85, 0.95), vec3(0.25, 0.45, 0.8), p.y), vec3(1), smoothstep(0.5, 0.8, n.x));
    for (float row = 9.0; row > 4.0; row -= 3.0) {
        vec4 house = at_cell(vec2(floor(p.x * row), row), vec2(row, 99));
        vec2 pane = fract(p * vec2(row * 4.0, 16));
        vec3 wall = mix(vec3(0.45, 0.3, 0.22), vec3(0.85, 0.8, 0.68), house.y) * (0.7 + 0.5 * clouds(p, vec2(24)).y);
        if (all(greaterThan(pane, vec2(0.3))) && all(lessThan(pane, vec2(0.75)))) wall = vec3(0.12, 0.16, 0.22) + 0.25 * pane.y;
        if (p.y < 0.2 + row * 0.035 + 0.25 * house.x) color = mix(wall, color, (row - 6.0) * 0.1);
    }
    if (p.y < 0.2) color = vec3(0.2 + 0.2 * clouds(p, vec2(32)).z + 0.5 * float(abs(p.y - 0.05) < 0.006 && fract(p.x * 5.0) < 0.5));
    vec2 bus = vec2(fract(p.x - iTime * 0.12) - 0.45, p.y - 0.26);
    if (length(max(abs(bus) - vec2(0.19, 0.11), 0.0)) < 0.02) {
        bool is_window = abs(abs(bus.y - 0.03) - 0.05) < 0.022 && fract(bus.x * 14.0) > 0.25;
        color = is_window ? vec3(0.6, 0.75, 0.85) : vec3(0.8, 0.1, 0.08) * (1.0 + bus.y);
    }
    if (distance(vec2(abs(bus.x), bus.y), vec2(0.12, -0.13)) < 0.035) color = vec3(0.05);
    return vec4(color, 1.0);
}

// Six frames of a runner, each 40 texels wide, on nothing.
vec4 sprites(vec2 p) {
    float frame = floor(p.x * 6.4), hop = 2.0 * sin(frame * TURN / 6.0);
    vec2 q = vec2(fract(p.x * 6.4) * 40.0 - 18.0, p.y * 32.0 - 16.0 - hop);
    vec4 color = vec4(0);
    if (abs(abs(q.x) - 6.0 - hop) < 2.0 && abs(q.y + 9.0) < 3.0) color = vec4(0.4, 0.4, 0.45, 1.0);
    if (length(max(abs(q) - vec2(8, 5), 0.0)) < 3.0) color = vec4(0.3, 0.75, 0.9, 1.0);
    if (distance(q, vec2(11, 2)) < 6.0) color = vec4(vec3(distance(q, vec2(13, 3)) < 1.5 ? 0.0 : 0.8), 1.0);
    return frame < 6.0 ? color : vec4(0);
}

// The lower row is a spectrum, and the upper a wave, of a tune with two beats a second.
vec4 audio(vec2 p) {
    float beat = exp(-4.0 * fract(iTime * 2.0)), note = 0.03 + 0.08 * bytes(ivec2(iTime * 4.0, 0)).x;
    float overtones = pow(abs(cos(TURN * 0.5 * p.x / note)), 12.0) * (1.0 - fract(iTime * 4.0) * 0.6);
    float hiss = smooth_noise(vec2(p.x, iTime), vec2(128, 8)).x;
    float spectrum = (0.6 + 0.22 * beat + 0.2 * overtones) * exp(-1.3 * p.x) + 0.12 * hiss * (1.0 - p.x);
    float wave = 0.5 + 0.22 * beat * sin(TURN * (p.x * 2.0 + iTime * 7.0)) + 0.14 * sin(TURN * (p.x * note * 128.0 + iTime * 3.0));
    return vec4(p.y < 0.5 ? spectrum : wave);
}

// All around: ground, a skyline and a bright sky. A small cube is a blurred one.
vec4 sky(vec3 direction) {
    float blur = iResolution.x < 100.0 ? 0.45 : 0.01;
    vec2 p = vec2(atan(direction.x, direction.z) / TURN, direction.y * 0.5);
    vec4 n = blur > 0.1 ? smooth_noise(p, vec2(6, 3)) : clouds(p, vec2(12, 6));
    n = mix(n, vec4(0.5), pow(direction.y * direction.y, 4.0));
    vec3 above = LIGHT * (0.7 + 0.4 * n.y) + pow(max(dot(direction, vec3(0.48, 0.64, 0.6)), 0.0), 1.5 / blur);
    return vec4(mix(DARK * (0.4 + 2.4 * n.z), above, smoothstep(-blur, blur, direction.y - 0.9 * n.x + 0.2)), 1.0);
}

#ifdef CUBE
void mainCubemap(out vec4 color, vec2 at, vec3 origin, vec3 direction) {
    color = LOOK(direction * vec3(1.0, 1.0 - 2.0 * upside_down, 1.0));
}
#else
void mainImage(out vec4 color, vec2 at) {
    vec2 p = at / iResolution.xy;
    color = LOOK(vec2(p.x, mix(p.y, 1.0 - p.y, upside_down)));
#ifdef GREY
    color = vec4(color.r, 0.0, 0.0, 1.0);
#endif
}
#endif
