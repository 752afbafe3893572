// The program's icon: shaderstep render assets/icon.frag --size 128x128 -o assets/icon.png
// At 512x512 it is assets/site/app-icon.png.
void main() {
    float stair = (floor(vUv.x * 4.0) + 1.0) / 5.0;
    vec3 light = 0.6 + 0.4 * cos(6.28318 * (0.45 * vUv.x + 0.15 * vUv.y + vec3(0.45, 0.62, 0.9)));
    vec3 night = vec3(0.07, 0.08, 0.13) + 0.012 * light / (vUv.y - stair + 0.03);
    gl_FragColor = vec4(vUv.y < stair ? light : night, 1.0);
}
