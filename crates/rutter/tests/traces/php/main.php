<?php

require __DIR__ . '/src/Order.php';
require __DIR__ . '/src/Stock.php';

Shop\Order::place(new Shop\Stock(['tea' => 2]), ['tea' => 5]);
