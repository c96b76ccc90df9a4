as: helm
chart: charts/${fact:chart}
hosts: releases.yaml
layers:
  - stages/${fact:stage}.yaml
  - releases/${fact:id}.yaml
