//! Textures for shaders to read: made, given their mipmaps, and bound with a sampler.

use wgpu::{TextureFormat as Format, TextureUsages as Usage};

use super::{FORMAT, Gpu, Size, bands::Area, draw_areas};
use crate::{
    project::{Dimension, Filter, Output, Wrap},
    shader::Sampler,
};

/// Each texel of a level blends the four nearest of the level above, as OpenGL's drivers do it.
const SHRINK: &str = "
@group(0) @binding(0) var above: texture_2d<f32>;
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(above));
    let place = at.xy * vec2f(size) / vec2f(max(size / 2, vec2i(1))) - 0.5;
    let low = vec2i(place);
    let high = min(low + 1, size - 1);
    let share = fract(place);
    let below = mix(textureLoad(above, low, 0), textureLoad(above, vec2i(high.x, low.y), 0), share.x);
    return mix(below, mix(textureLoad(above, vec2i(low.x, high.y), 0), textureLoad(above, high, 0), share.x), share.y);
}";

/// A texture as one sampler reads it.
#[derive(Clone)]
pub struct BoundTexture {
    pub texture: wgpu::Texture,
    pub filter: Filter,
    pub wrap: Wrap,
}

impl BoundTexture {
    pub fn size(&self) -> Size {
        [self.texture.width(), self.texture.height()]
    }
}

pub fn format_of(output: Output) -> Format {
    match output {
        Output::Screen | Output::Bytes => FORMAT,
        Output::Floats => Format::Rgba32Float,
        Output::Cube => Format::Rgba16Float,
    }
}

fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::Flat => wgpu::TextureViewDimension::D2,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::Volume => wgpu::TextureViewDimension::D3,
    }
}

fn copy_level(
    commands: &mut wgpu::CommandEncoder,
    from: &wgpu::Texture,
    to: &wgpu::Texture,
    mip_level: u32,
    [from_z, to_z]: [u32; 2],
) {
    let place = |texture, z| wgpu::TexelCopyTextureInfo {
        texture,
        mip_level,
        origin: wgpu::Origin3d { x: 0, y: 0, z },
        aspect: wgpu::TextureAspect::All,
    };
    let [width, height] =
        [from.width().min(to.width()), from.height().min(to.height())].map(|side| (side >> mip_level).max(1));
    commands.copy_texture_to_texture(
        place(from, from_z),
        place(to, to_z),
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}

impl Gpu {
    /// `SHADERSTEP_NO_FLOAT_FILTER` makes any device act as one that cannot, as many phones cannot.
    pub fn can_filter_floats(&self) -> bool {
        self.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE)
    }

    /// All zeros. A volume is as deep as it is wide.
    pub fn blank(
        &self,
        [width, height]: Size,
        dimension: Dimension,
        format: Format,
        has_mipmaps: bool,
    ) -> wgpu::Texture {
        let (depth_or_array_layers, shape, usage) = match dimension {
            Dimension::Flat => (1, wgpu::TextureDimension::D2, Usage::RENDER_ATTACHMENT),
            Dimension::Cube => (6, wgpu::TextureDimension::D2, Usage::empty()),
            Dimension::Volume => (width, wgpu::TextureDimension::D3, Usage::empty()),
        };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: if has_mipmaps { width.max(height).ilog2() + 1 } else { 1 },
            sample_count: 1,
            dimension: shape,
            format,
            usage: usage | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            view_formats: &[],
        })
    }

    /// Fills one level of a texture of bytes, all its layers, with the bottom row first.
    pub fn fill(&self, texture: &wgpu::Texture, mip_level: u32, bytes: &[u8]) {
        let size = texture.size().mip_level_size(mip_level, texture.dimension());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size.width * 4),
            rows_per_image: Some(size.height),
        };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            bytes,
            layout,
            size,
        );
        self.submit(None);
    }

    /// Makes a flat texture's other levels from its first.
    pub fn shrink(&self, texture: &wgpu::Texture) {
        if texture.mip_level_count() == 1 {
            return;
        }
        let (format, mut commands) = (texture.format(), self.commands());
        let pipeline = self.shared().shrinkers[format.block_copy_size(None).unwrap_or(4).ilog2() as usize - 2]
            .get_or_init(|| {
                let source = wgpu::ShaderSource::Wgsl(SHRINK.into());
                let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
                let layout = self.channel_layout(&[texture_entry(0, Dimension::Flat, false)]);
                self.pipeline(&module, None, Some(&self.pipeline_layout(&[&layout])), &[format])
            });
        let view = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        for level in 1..texture.mip_level_count() {
            let bindings =
                self.bind(&pipeline.get_bind_group_layout(0), [wgpu::BindingResource::TextureView(&view(level - 1))]);
            let whole =
                Area { corner: [0, 0], size: [texture.width(), texture.height()].map(|side| (side >> level).max(1)) };
            draw_areas(&mut commands, pipeline, &[&bindings], &[view(level)], wgpu::LoadOp::Load, &[whole]);
        }
        self.submit(Some(commands.finish()));
    }

    /// Puts a flat texture, with its levels, in one face of a cube.
    pub fn set_face(&self, cube: &wgpu::Texture, face: u32, flat: &wgpu::Texture) {
        let mut commands = self.commands();
        (0..cube.mip_level_count()).for_each(|level| copy_level(&mut commands, flat, cube, level, [0, face]));
        self.submit(Some(commands.finish()));
    }

    /// Copies what the two have in common, from the bottom left.
    pub fn copy(&self, from: &wgpu::Texture, to: &wgpu::Texture) {
        let mut commands = self.commands();
        (0..to.depth_or_array_layers()).for_each(|layer| copy_level(&mut commands, from, to, 0, [layer; 2]));
        self.submit(Some(commands.finish()));
        if to.depth_or_array_layers() == 1 {
            self.shrink(to);
        }
    }

    pub(super) fn channel_layout(&self, entries: &[wgpu::BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }

    pub(super) fn sampler_layout(&self, samplers: &[Sampler]) -> wgpu::BindGroupLayout {
        let pair = |(sampler, binding): (&Sampler, u32)| {
            let kind = if sampler.is_filterable {
                wgpu::SamplerBindingType::Filtering
            } else {
                wgpu::SamplerBindingType::NonFiltering
            };
            let texture = texture_entry(binding, sampler.dimension, sampler.is_filterable);
            [
                texture,
                wgpu::BindGroupLayoutEntry { binding: binding + 1, ty: wgpu::BindingType::Sampler(kind), ..texture },
            ]
        };
        self.channel_layout(&Vec::from_iter(samplers.iter().zip((0..).step_by(2)).flat_map(pair)))
    }

    pub(super) fn bind_channels(
        &self,
        layout: &wgpu::BindGroupLayout,
        samplers: &[Sampler],
        channels: &[BoundTexture],
    ) -> wgpu::BindGroup {
        let prepare = |(sampler, bound): (&Sampler, &BoundTexture)| {
            let address = match bound.wrap {
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            };
            let (is_smooth, has_levels) =
                (sampler.is_filterable && bound.filter != Filter::Nearest, bound.filter == Filter::Mipmap);
            let filter = if is_smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            let descriptor = wgpu::SamplerDescriptor {
                address_mode_u: address,
                address_mode_v: address,
                address_mode_w: address,
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: if is_smooth && has_levels {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    wgpu::MipmapFilterMode::Nearest
                },
                lod_max_clamp: if has_levels { 32.0 } else { 0.0 },
                ..Default::default()
            };
            let view = wgpu::TextureViewDescriptor {
                dimension: Some(view_dimension(sampler.dimension)),
                ..Default::default()
            };
            (bound.texture.create_view(&view), self.device.create_sampler(&descriptor))
        };
        let prepared = Vec::from_iter(samplers.iter().zip(channels).map(prepare));
        self.bind(
            layout,
            prepared.iter().flat_map(|(view, sampler)| {
                [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
            }),
        )
    }
}

fn texture_entry(binding: u32, dimension: Dimension, filterable: bool) -> wgpu::BindGroupLayoutEntry {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    let ty = wgpu::BindingType::Texture { sample_type, view_dimension: view_dimension(dimension), multisampled: false };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}
