#pragma once

#include "engine/advice/deployment.h"

namespace storm {

/// A plan that has a deployment's executors, workers and groupings, but in which every operator only spends
/// its measured cost and passes on the measured share of tuples, with keys from the sample. It reads and
/// writes nothing. Each of its tuples stands for many, so it takes as long to simulate at any rate.
///
/// Over the whole `schedule`, which sets the pace of the spouts, each flow is sent `tuples[flow]`.
Plan stand_in_plan(const Workload& workload, const Deployment& deployment,
                   const std::vector<Moment>& schedule, const std::vector<double>& tuples);

}  // namespace storm
