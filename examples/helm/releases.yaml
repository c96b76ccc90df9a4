shop-eu: {chart: shop, stage: prod}
shop-us: {chart: shop, stage: prod}
shop-test: {chart: shop, stage: test}
