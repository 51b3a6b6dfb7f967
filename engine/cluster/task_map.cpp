#include "engine/cluster/task_map.h"

#include <algorithm>

namespace storm::cluster {

Layout::Layout(const Plan& plan) : plan_(plan) {
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    site_by_component_.push_back(component.host ? site_by_component_[*component.host] : sites_.size());
    if (component.host) continue;
    std::string id = component.id;
    // The default sink comes last, and the user may have taken its name.
    while (std::ranges::find(sites_, id, &Site::id) != sites_.end()) id += '_';
    const size_t first = sites_.empty() ? 0 : stations();
    sites_.push_back({index, id, first, component.prints() || component.writes_file() ? 1 : component.tasks});
  }
}

const Site& Layout::site_at(size_t station) const {
  return *std::prev(std::ranges::upper_bound(sites_, station, {}, &Site::first_station));
}

size_t Layout::station_of(TaskAddress address) const {
  const Site& site = site_of(address.component);
  return site.first_station + address.task % site.stations;
}

std::vector<TaskAddress> Layout::residents_of(size_t station) const {
  const Site& site = site_at(station);
  std::vector<TaskAddress> residents;
  for (size_t index = site.component; index < plan_.components.size(); ++index) {
    if (&site_of(index) != &site) continue;
    for (size_t task = station - site.first_station; task < plan_.components[index].tasks;
         task += site.stations)
      residents.push_back({index, task});
  }
  return residents;
}

const std::string& Layout::stream_of(const Edge& edge) const {
  // A combiner's other stream is its `errors`, which keeps that name.
  return plan_.stream_of(edge.stream == 0 ? plan_.feed_of(edge) : edge).name;
}

std::vector<const Site*> Layout::downstream_of(size_t component) const {
  const std::vector<bool> reached = plan_.downstream_of(component);
  std::vector<const Site*> downstream;
  for (const Site& site : sites_) {
    if (reached[site.component]) downstream.push_back(&site);
  }
  return downstream;
}

}  // namespace storm::cluster
