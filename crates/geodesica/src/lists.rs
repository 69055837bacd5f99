//! Lists of links, one for each vertex, stored end to end.

/// One end of a link, as seen from the other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Link {
    pub to: u32,
    pub length: f64,
}

impl Link {
    /// Shorter first, and then by vertex, so that the order never depends on how links were found.
    pub fn by_length(&self, other: &Link) -> std::cmp::Ordering {
        self.length.total_cmp(&other.length).then(self.to.cmp(&other.to))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Lists {
    pub starts: Vec<usize>,
    pub links: Vec<Link>,
}

impl Lists {
    pub fn with_capacity(lists: usize, links: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Lists { starts, links: Vec::with_capacity(links) }
    }

    /// Sorts `(list, link)` pairs into `count` lists, keeping their order within each.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (u32, Link)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut links = vec![Link::default(); starts[count + 1]];
        pairs.for_each(|(list, link)| {
            let next = &mut starts[list as usize + 1];
            links[*next] = link;
            *next += 1;
        });
        starts.pop();
        Lists { starts, links }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = Link>) {
        self.links.extend(list);
        self.starts.push(self.links.len());
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.links[..])
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    pub fn of(&self, list: usize) -> &[Link] {
        &self.links[self.starts[list]..self.starts[list + 1]]
    }

    /// Whether each list ascends by vertex, with none twice.
    pub fn ascend(&self) -> bool {
        (0..self.len()).all(|list| self.of(list).is_sorted_by(|a, b| a.to < b.to))
    }

    /// Every link, with the vertex that it starts from.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, Link)> + Clone {
        (0..self.len()).flat_map(|from| self.of(from).iter().map(move |&link| (from as u32, link)))
    }

    /// The same links, from their other ends. Each list ascends by vertex.
    pub fn reversed(&self) -> Lists {
        Lists::grouped(self.len(), self.pairs().map(|(from, link)| (link.to, Link { to: from, ..link })))
    }

    pub fn select(&self, which: &[usize]) -> Lists {
        let mut lists = Lists::with_capacity(which.len(), self.links.len());
        which.iter().for_each(|&list| lists.push(self.of(list).iter().copied()));
        lists
    }

    /// The vertices that are 0, 1, 2, … links from `start`, less those already `seen`.
    pub fn levels(&self, start: u32, seen: &mut [bool]) -> impl Iterator<Item = Vec<u32>> {
        let mut is_new = move |vertex: &u32| !std::mem::replace(&mut seen[*vertex as usize], true);
        std::iter::successors(is_new(&start).then(|| vec![start]), move |level| {
            let mut next = Vec::with_capacity(level.len());
            for &vertex in level {
                next.extend(self.of(vertex as usize).iter().map(|link| link.to).filter(&mut is_new));
            }
            (!next.is_empty()).then_some(next)
        })
    }

    /// The pieces of `starts`, each breadth first. Work in this order finds its neighbours in the cache.
    pub fn breadth_first(&self, starts: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let (mut seen, mut order) = (vec![false; self.len()], Vec::with_capacity(self.len()));
        starts
            .into_iter()
            .for_each(|start| self.levels(start, &mut seen).for_each(|level| order.extend(level)));
        order
    }

    /// The lists of the vertices in `order`, renumbered by their places in it.
    pub fn renumbered(&self, order: &[u32], scale: f64) -> Lists {
        let place = places(order, self.len());
        let mut lists = Lists::with_capacity(order.len(), self.links.len());
        for &vertex in order {
            let links = self.of(vertex as usize).iter();
            lists.push(links.map(|link| Link { to: place[link.to as usize], length: link.length * scale }));
        }
        lists
    }
}

/// Stands for no vertex.
pub(crate) const NONE: u32 = u32::MAX;

/// Where each of `count` vertices is in `order`, or [`NONE`].
pub(crate) fn places(order: &[u32], count: usize) -> Vec<u32> {
    let mut places = vec![NONE; count];
    for (place, &vertex) in order.iter().enumerate() {
        places[vertex as usize] = place as u32;
    }
    places
}
