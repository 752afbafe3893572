//! Keeps the app and the page in step: the address bar, the title, and what a screen reader hears.

use std::rc::Rc;

use web_time::{Duration, Instant};

use super::{address::Route, host::Browser, page::window};
use crate::{
    engine::Problems,
    study::{Command, Study, progress::Progress},
    ui::{App, Host, HostEvent, HostInfo, OpenedCourse, work::Services},
};

/// The page's static picture stays up until the program has drawn its first, but no longer than this.
const POSTER_TIME: Duration = Duration::from_secs(1);

fn note_if_sketch(study: &mut Study) {
    if study.course_key() == super::sketches::COLLECTION {
        study.keep_as_sketch();
    }
}

/// The app, and what the page has been told of it.
pub struct RunningApp {
    pub app: App,
    browser: Rc<Browser>,
    pub context: egui::Context,
    /// What the address bar held when it was last looked at, and what the app's own address was then.
    address: String,
    own_address: Option<String>,
    /// Whether the app's next move comes from the address bar, and so is no new place in the history.
    is_following: bool,
    announced: Announcement,
    /// When the app started. `None` once the canvas has replaced the page's static picture.
    started: Option<Instant>,
}

/// What the page was last given for its title, and for screen readers.
#[derive(Default, PartialEq)]
struct Announcement {
    title: String,
    remarks: String,
}

impl RunningApp {
    pub fn new(
        browser: &Rc<Browser>,
        progress: Progress,
        services: &Services,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Problems> {
        let (Browser { page, home, .. }, mut host) = (&**browser, browser.clone());
        host.reconnect(&services.context);
        let (address, is_embedded) = (page.address(), page.is_embedded());
        let open = |destination: Route| {
            let (target, step) = home.target(&destination);
            Ok((Study::open(&target, step, progress.clone())?, target.course, destination))
        };
        let opened =
            home.find(&address, &browser.sketches).map_err(Problems::from).and_then(open).or_else(|problems| {
                browser.send_event(Err(problems));
                open(Route::Front)
            });
        let (mut study, course, destination) = opened?;
        note_if_sketch(&mut study);
        study.clock.set(home.site.time);
        host.watch(course);
        let host_info = HostInfo {
            is_browser: true,
            is_embedded,
            home: home.key.clone(),
            title: home.site.title.clone(),
            site: home.url.clone(),
            canvas: home.site.canvas,
        };
        let mut app = App::new(study, Box::new(host), host_info, services, format);
        if matches!(destination, Route::Front) && home.site.is_course && !is_embedded {
            app.go(None);
        }
        Ok(Self {
            app,
            browser: browser.clone(),
            context: services.context.clone(),
            address,
            own_address: None,
            is_following: true,
            announced: Default::default(),
            started: Some(Instant::now()),
        })
    }

    /// Goes where Back, Forward or a typed address leads.
    pub fn follow(&mut self) -> Result<(), Problems> {
        let (home, address) = (&self.browser.home, self.browser.page.address());
        if address == self.address {
            return Ok(());
        }
        (self.address, self.is_following) = (address, true);
        let destination = home.find(&self.address, &self.browser.sketches)?;
        if matches!(destination, Route::Foreign(_)) || self.app.study().course_key() != home.key {
            let mut opened = OpenedCourse::new(home.target(&destination).0, self.app.study().progress().clone())?;
            note_if_sketch(&mut opened.study);
            self.app.handle(HostEvent::Opened(opened));
        }
        match destination {
            Route::Front if home.site.is_course => self.app.go(None),
            Route::Front | Route::Foreign(_) => {}
            Route::Lesson(lesson) => self.app.go(Some(Command::OpenLesson(lesson))),
            Route::Step(place) => self.app.go(Some(Command::GoTo(place))),
        }
        Ok(())
    }

    pub fn update_page(&mut self) {
        let (Browser { page, home, .. }, app) = (&*self.browser, &self.app);
        let own = home.address_of(app.study(), app.shows_course());
        if std::mem::replace(&mut self.own_address, own.clone()) != own {
            let is_new_place = !std::mem::take(&mut self.is_following);
            if let Some(own) = own {
                page.set_address(&own, is_new_place);
                self.address = page.address();
            }
        }
        let words = Announcement { title: app.title(), remarks: app.remarks() };
        if words != self.announced {
            page.say(&words.title, &words.remarks);
            self.announced = words;
        }
        if self
            .started
            .take_if(|started| app.has_picture() || app.shows_course() || started.elapsed() > POSTER_TIME)
            .is_some()
        {
            page.reveal();
        }
        // eframe's own way to the clipboard exists only on pages that came by HTTPS or from this computer.
        if !window().is_secure_context() {
            self.context.output_mut(|output| {
                for command in &output.commands {
                    if let egui::OutputCommand::CopyText(text) = command {
                        page.copy(text);
                    }
                }
            });
        }
    }
}
