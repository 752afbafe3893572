//! The few things that are asked of a device: make a texture, fill parts of it, wait, and read it back.

use std::time::Duration;

use wgpu::TextureUsages as Usage;

use super::{DrawError, FORMAT, Gpu, Picture, Size, bands::Area};

/// A driver that takes longer over one submission is given up on. A software driver compiles in its first.
const DRIVER_TIME: Duration = Duration::from_secs(600);

/// A texture's pixels in memory, with the bottom row first.
pub struct Readback {
    bytes: wgpu::BufferView,
    pub size: Size,
    row_bytes: usize,
}

impl Readback {
    /// Each row's length in `bytes`, where it is padded.
    pub fn stride(&self) -> usize {
        self.row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.bytes.chunks(self.stride()).map(|row| &row[..self.row_bytes])
    }

    pub(super) fn picture(&self) -> Picture {
        let mut pixels = Vec::with_capacity(self.size[0] as usize * self.size[1] as usize);
        for row in self.rows().rev() {
            pixels.extend(row.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]));
        }
        Picture { size: self.size, pixels }
    }
}

/// A texture's first level, to draw to.
pub fn first_level(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { mip_level_count: Some(1), ..Default::default() })
}

/// Runs a pipeline over some areas of the `targets`.
pub fn draw_areas(
    commands: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    bindings: &[&wgpu::BindGroup],
    targets: &[wgpu::TextureView],
    load: wgpu::LoadOp<wgpu::Color>,
    areas: &[Area],
) {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attach = |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
    let color_attachments = &Vec::from_iter(targets.iter().map(attach));
    let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(pipeline);
    bindings.iter().zip(0..).for_each(|(&group, index)| pass.set_bind_group(index, group, &[]));
    for Area { corner, size } in areas {
        pass.set_scissor_rect(corner[0], corner[1], size[0], size[1]);
        pass.draw(0..3, 0..1);
    }
}

impl Gpu {
    fn new_texture(&self, [width, height]: Size, format: wgpu::TextureFormat, usage: Usage) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | Usage::TEXTURE_BINDING,
            view_formats: &[],
        })
    }

    /// A texture to draw to, and to copy from and to.
    pub fn target(&self, size: Size, format: wgpu::TextureFormat) -> wgpu::Texture {
        self.new_texture(size, format, Usage::RENDER_ATTACHMENT | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// A texture of these bytes, in which a row starts every `stride`.
    pub fn upload(&self, size: Size, format: wgpu::TextureFormat, bytes: &[u8], stride: usize) -> wgpu::Texture {
        let texture = self.new_texture(size, format, Usage::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride as u32), ..Default::default() };
        self.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
        // wgpu frees the staging memory only after a submission.
        self.submit(None);
        texture
    }

    /// A picture of this device as a texture of `viewer`. It is copied only if that is another device.
    pub fn hand_over(&self, picture: wgpu::Texture, viewer: &Self) -> Result<wgpu::Texture, DrawError> {
        if self.is(viewer) {
            return Ok(picture);
        }
        self.read(&picture).map(|pixels| viewer.upload(pixels.size, FORMAT, pixels.bytes(), pixels.stride()))
    }

    /// Binds the resources in order, from 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries = (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(entries),
        })
    }

    pub fn commands(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(super) fn healthy(&self) -> Result<(), DrawError> {
        self.failure().map_or(Ok(()), |reason| Err(DrawError::Device(reason.into())))
    }

    /// Runs the commands, which draw to `target`, and waits until they are done.
    pub(super) fn finish(&self, commands: wgpu::CommandEncoder, target: &wgpu::Texture) -> Result<(), DrawError> {
        // WebGL cannot wait for anything but pixels.
        let pixel = cfg!(target_family = "wasm").then_some((target, [1, 1]));
        self.finish_and_read(commands, pixel.as_slice()).map(drop)
    }

    pub fn read(&self, texture: &wgpu::Texture) -> Result<Readback, DrawError> {
        self.read_after(self.commands(), [texture]).map(|[pixels]| pixels)
    }

    pub(super) fn read_after<const N: usize>(
        &self,
        commands: wgpu::CommandEncoder,
        textures: [&wgpu::Texture; N],
    ) -> Result<[Readback; N], DrawError> {
        let read =
            self.finish_and_read(commands, &textures.map(|texture| (texture, [texture.width(), texture.height()])))?;
        read.try_into().map_err(|_| DrawError::Device("a texture was not read".into()))
    }

    fn finish_and_read(
        &self,
        mut commands: wgpu::CommandEncoder,
        parts: &[(&wgpu::Texture, Size)],
    ) -> Result<Vec<Readback>, DrawError> {
        let mut buffers = Vec::new();
        for &(texture, size @ [width, height]) in parts {
            let row_bytes = width * texture.format().block_copy_size(None).unwrap_or(0);
            let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: u64::from(stride) * u64::from(height),
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            commands.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                extent,
            );
            buffers.push((buffer, size, row_bytes as usize));
        }
        let commands = commands.finish();
        self.healthy()?;
        let submission_index = Some(self.submit(Some(commands)));
        let (done, mapped) = std::sync::mpsc::channel::<()>();
        for ((buffer, ..), done) in buffers.iter().zip(std::iter::repeat(done)) {
            buffer.map_async(wgpu::MapMode::Read, .., move |_| drop(done));
        }
        if let Err(error) = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(DRIVER_TIME) }) {
            self.fail(format!("the driver did not answer: {error}"));
        }
        self.healthy()?;
        if self.is_shareable() {
            // Another thread's poll may be the one that is finishing the mapping.
            _ = mapped.recv_timeout(DRIVER_TIME);
        }
        let view = |(buffer, size, row_bytes): (wgpu::Buffer, _, _)| {
            let bytes = buffer.get_mapped_range(..).map_err(|error| DrawError::Device(error.to_string()))?;
            Ok(Readback { bytes, size, row_bytes })
        };
        buffers.into_iter().map(view).collect()
    }
}
