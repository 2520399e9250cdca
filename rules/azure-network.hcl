# Azure networking.

rule "azure-public-ip-platform-tags" {
  level     = "opt-in"
  resources = ["azurerm_public_ip"]
  when      = !set(ip_tags)
  ignore    = [ip_tags]

  reason   = "The subscription adds IP tags at creation."
  cause    = "Some subscriptions put an IP tag such as FirstPartyUsage on every new public address. IP tags cannot change, so the plan replaces the address."
  cost     = "IP tags added to the configuration later have no effect until the address is replaced."
  cure     = "Declare the same IP tags in the configuration."
  versions = "azurerm 3 and later"
  sources = [
    "https://github.com/Azure/terraform-azurerm-avm-ptn-alz-connectivity-hub-and-spoke-vnet/pull/150",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/public_ip.html.markdown",
  ]
}

rule "azure-private-endpoint-dns-policy" {
  level     = "opt-in"
  resources = ["azurerm_private_endpoint"]
  when      = !set(private_dns_zone_group)
  ignore    = [private_dns_zone_group]

  reason   = "Azure Policy attaches the DNS zone group."
  cause    = "A landing-zone policy registers each private endpoint in a central DNS zone. The plan removes the zone group, and the endpoint's name stops resolving."
  cost     = "A private_dns_zone_group block added later has no effect on an existing endpoint."
  versions = "azurerm 3 and later"
  sources  = ["https://github.com/Azure/terraform-azurerm-avm-res-keyvault-vault/blob/9a5d056a5218/main.private_endpoint.tf"]
}

rule "azure-gateway-ingress-controller" {
  level     = "sensitive"
  resources = ["azurerm_application_gateway"]
  when      = companion("azurerm_kubernetes_cluster", ingress_application_gateway[0].gateway_id)
  ignore = [
    backend_address_pool,
    backend_http_settings,
    frontend_port,
    http_listener,
    probe,
    redirect_configuration,
    request_routing_rule,
    ssl_certificate,
    tags,
    url_path_map,
  ]

  reason   = "The AKS ingress controller configures this gateway."
  cause    = "The ingress controller rewrites the gateway's routing from the cluster's Ingress objects. An apply restores the placeholders in the configuration and takes those routes down."
  cost     = "Terraform no longer manages the gateway's ports, listeners, certificates, routes or tags, and so does not notice what is exposed."
  versions = "azurerm 2 and later"
  sources = [
    "https://github.com/MicrosoftDocs/azure-dev-docs/issues/372",
    "https://github.com/Azure/terraform-azurerm-aks/blob/e29456edaa38/examples/application_gateway_ingress/main.tf",
  ]
}

rule "azure-ip-group-cidrs" {
  level     = "sensitive"
  resources = ["azurerm_ip_group"]
  when      = companion("azurerm_ip_group_cidr", ip_group_id)
  ignore    = [cidrs]

  reason   = "azurerm_ip_group_cidr resources manage the ranges."
  cause    = "The group reads back the ranges that azurerm_ip_group_cidr resources added, and plans to remove them."
  cost     = "A range added by hand goes unnoticed, and it is matched by every firewall rule that uses the group."
  cure     = "List all ranges in cidrs instead."
  versions = "azurerm 3 and later"
  sources  = ["https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/ip_group.html.markdown"]
}

rule "azure-network-assigned-zones" {
  level     = "opt-in"
  resources = ["azurerm_application_gateway", "azurerm_public_ip"]
  when      = !set(zones)

  case {
    resources = ["azurerm_application_gateway"]
    when      = matches(sku[0].tier, "_v2$")
    ignore    = [zones]
  }

  case {
    resources = ["azurerm_public_ip"]
    when      = sku != "Basic"
    ignore    = [zones]
  }

  reason   = "Azure picks the zones when none are given."
  cause    = "In regions that have zones, Azure can make a gateway or an address zone-redundant although the configuration names no zones. The plan clears them, which replaces the resource."
  cost     = "Zones added to the configuration later have no effect until the resource is replaced."
  cure     = "Write the zones that Azure picked into the configuration."
  versions = "azurerm 3 and later"
  sources = [
    "https://github.com/microsoft/AzureTRE/blob/3b773995fb73/core/terraform/appgateway/appgateway.tf",
    "https://github.com/hashicorp/terraform-provider-azurerm/issues/11707",
  ]
}

rule "azure-gateway-renewed-certificate" {
  level     = "sensitive"
  resources = ["azurerm_application_gateway"]
  when      = set(ssl_certificate)
  ignore    = [ssl_certificate]

  reason   = "A renewal job replaces the gateway's certificate."
  cause    = "Terraform creates the gateway with a first certificate, and a job installs each renewed one. The plan puts the first one back."
  cost     = "Certificates that are added or changed in the configuration are not installed, and one swapped by hand goes unnoticed."
  cure     = "Refer to a Key Vault secret without its version, so that the gateway fetches renewals itself."
  versions = "azurerm 2 and later"
  sources  = ["https://github.com/microsoft/AzureTRE/blob/3b773995fb73/core/terraform/appgateway/appgateway.tf"]
}

rule "azure-ddos-plan-policy" {
  level     = "sensitive"
  resources = ["azurerm_virtual_network"]
  when      = !set(ddos_protection_plan)
  ignore    = [ddos_protection_plan]

  reason   = "Azure Policy attaches the DDoS protection plan."
  cause    = "A policy links each virtual network to a central DDoS protection plan. Terraform removes the link, and the policy restores it."
  cost     = "Terraform does not notice if the protection is turned off, and a block added later has no effect."
  cure     = "Declare the same plan in a ddos_protection_plan block."
  versions = "azurerm 2 and later"
  sources  = ["https://github.com/pagopa/dx/blob/11ae4496d817/infra/modules/azure_core_infra/_modules/networking/virtual_network.tf"]
}

rule "azure-subnet-delegation-actions" {
  level     = "opt-in"
  resources = ["azurerm_subnet"]
  when      = set(delegation) && !set(delegation[0].service_delegation[0].actions)
  ignore    = [delegation[0].service_delegation[0].actions]

  reason   = "Azure chooses the actions of a delegation."
  cause    = "Azure fills in the actions that the delegated service needs, and every plan tries to remove them."
  cost     = "Next to none: the service decides the actions, and the delegation itself stays managed."
  cure     = "List the actions that Azure reports."
  versions = "azurerm 3 and later"
  sources = [
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/v5.2.0/website/docs/r/subnet.html.markdown",
    "https://github.com/CDCgov/prime-reportstream/blob/5f58b4c574fa/operations/app/terraform/modules/init/subnets/main.tf",
  ]
}
