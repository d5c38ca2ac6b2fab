MODEL (
  name shop.category_sales,
  kind FULL,
  cron '@daily',
  description 'Units and revenue of each category in each month',
  audits (accepted_values(column := category, is_in := ('Kitchen', 'Living', 'Fireplace', 'Garden')))
);

SELECT trunc(day, 'month') AS month, category, sum(units) AS units, sum(revenue) AS revenue
FROM shop.daily_sales
JOIN csv.`data/products.csv` USING (sku)
GROUP BY ALL
