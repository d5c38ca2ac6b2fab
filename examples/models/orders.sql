MODEL (
  name shop.orders,
  kind VIEW,
  cron '@daily',
  description 'The orders that were delivered'
);

SELECT order_id, customer_id, day, sku, quantity, amount
FROM parquet.`data/orders.parquet`
WHERE status = 'delivered'
